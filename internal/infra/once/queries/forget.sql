-- name: forgetKeys :exec
DELETE FROM idempotency_keys WHERE account_id = $1;
