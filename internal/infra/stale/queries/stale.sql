-- name: insertMark :exec
INSERT INTO stale_marks (city_id, id, from_at, through_at) VALUES ($1, $2, $3, $4);

-- name: listMarks :many
SELECT from_at, through_at FROM stale_marks WHERE city_id = $1;

-- name: takeMarks :many
DELETE FROM stale_marks
WHERE stale_marks.city_id = $1
  AND stale_marks.id IN (SELECT m.id FROM stale_marks m WHERE m.city_id = $1 LIMIT CAST(sqlc.arg(most) AS BIGINT))
RETURNING from_at, through_at;
