-- name: listHeldUploads :many
SELECT id, content_type FROM uploads WHERE account_id = $1 AND id > $2 AND status <> 'dropped'
ORDER BY id LIMIT CAST(sqlc.arg(most) AS BIGINT);
