-- name: saveStance :exec
INSERT INTO stances (city_id, customer_id, provider_id, kind, created_at) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (city_id, customer_id, provider_id) DO UPDATE SET kind = $4, created_at = $5;

-- name: deleteStance :exec
DELETE FROM stances WHERE city_id = $1 AND customer_id = $2 AND provider_id = $3;

-- name: listBlocked :many
SELECT provider_id FROM stances WHERE city_id = $1 AND customer_id = $2 AND kind = 'blocked' ORDER BY provider_id;

-- name: listAcquaintances :many
SELECT p.city_id, p.id AS provider_id, a.name, p.kind, p.rating, CAST(coalesce(s.kind, '') AS TEXT) AS said,
       CAST(coalesce(m.visits, 0) AS BIGINT) AS visits, CAST(coalesce(m.last_start, 0) AS BIGINT) AS last_start
FROM (
    SELECT j.city_id, coalesce(c.provider_id, j.provider_id) AS provider_id
    FROM orders o JOIN jobs j ON j.city_id = o.city_id AND j.order_id = o.id
    LEFT JOIN crews c ON c.city_id = j.city_id AND c.job_id = j.id
    WHERE o.customer_id = $1
    UNION SELECT k.city_id, k.provider_id FROM stances k WHERE k.customer_id = $1
) AS met
JOIN providers p ON p.city_id = met.city_id AND p.id = met.provider_id
JOIN accounts a ON a.id = p.account_id
LEFT JOIN stances s ON s.city_id = p.city_id AND s.customer_id = $1 AND s.provider_id = p.id
LEFT JOIN (
    SELECT c.provider_id, count(DISTINCT j.id) AS visits, max(j.start_at) AS last_start
    FROM orders o JOIN jobs j ON j.city_id = o.city_id AND j.id = o.job_id JOIN crews c ON c.city_id = j.city_id AND c.job_id = j.id
    WHERE o.customer_id = $1 AND j.status = 'finished' GROUP BY c.provider_id
) AS m ON m.provider_id = p.id
ORDER BY last_start DESC, p.id;
