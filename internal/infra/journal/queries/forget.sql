-- name: forgetSubject :exec
UPDATE journal SET detail = '' WHERE subject = $1 AND detail <> '';

-- name: forgetPerson :exec
UPDATE journal SET detail = '' WHERE person_id = $1 AND detail <> '';
