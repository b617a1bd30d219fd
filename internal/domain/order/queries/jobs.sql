-- name: insertJob :exec
INSERT INTO jobs (
    city_id, id, order_id, provider_id, status, via, start_at, end_at, pay_fen, cap, speed_kmh,
    claimed_version, ended_version, claimed_at, started_at, ended_at, bonus_fen, regular, replanned_at, end_cause, wage, extras_fen
) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22);

-- name: updateJob :exec
UPDATE jobs SET status = $3, started_at = $4, ended_at = $5, ended_version = $6, end_cause = $7 WHERE city_id = $1 AND id = $2;

-- name: amendJob :exec
UPDATE jobs SET start_at = $3, end_at = $4, pay_fen = $5, replanned_at = $6, extras_fen = $7 WHERE city_id = $1 AND id = $2;

-- name: getJob :one
SELECT * FROM all_jobs WHERE city_id = $1 AND id = $2;

-- name: saveCrew :exec
INSERT INTO crews (city_id, job_id, provider_id, member_id, pay_fen, assists, wage, extras_fen) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (city_id, job_id, provider_id, member_id) DO UPDATE SET pay_fen = $5, extras_fen = $8;

-- name: listShares :many
SELECT provider_id, pay_fen, extras_fen, wage FROM all_crews WHERE city_id = $1 AND job_id = $2 AND member_id = 0 ORDER BY assists, provider_id;

-- name: listJobMembers :many
SELECT member_id FROM all_crews WHERE city_id = $1 AND job_id = $2 AND member_id <> 0 ORDER BY member_id;

-- name: deleteCrew :exec
DELETE FROM crews WHERE city_id = $1 AND job_id = $2;

-- name: listCrew :many
SELECT c.provider_id, c.member_id, coalesce(m.name, a.name) AS name, coalesce(m.phone, a.phone) AS phone
FROM all_crews c
JOIN providers p ON p.city_id = c.city_id AND p.id = c.provider_id
JOIN accounts a ON a.id = p.account_id
LEFT JOIN members m ON m.city_id = c.city_id AND m.id = c.member_id
WHERE c.city_id = $1 AND c.job_id = $2 ORDER BY c.assists, c.provider_id, c.member_id;

-- name: listCrewNames :many
SELECT c.job_id, m.name FROM all_crews c JOIN members m ON m.city_id = c.city_id AND m.id = c.member_id
WHERE c.city_id = $1 AND c.job_id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(ids) AS TEXT))) ORDER BY c.member_id;

-- name: getProviderName :one
SELECT a.name FROM providers p JOIN accounts a ON a.id = p.account_id WHERE p.city_id = $1 AND p.id = $2;

-- name: listMemberJobs :many
SELECT c.member_id, j.order_id, j.start_at, j.end_at, o.lng, o.lat
FROM jobs j JOIN crews c ON c.city_id = j.city_id AND c.job_id = j.id JOIN orders o ON o.city_id = j.city_id AND o.id = j.order_id
WHERE j.city_id = $1 AND j.provider_id = $2 AND j.ended_at = 0 ORDER BY j.start_at, j.id;
