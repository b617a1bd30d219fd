-- name: locateProvider :one
SELECT city_id FROM providers WHERE id = $1;

-- name: locateByAccount :one
SELECT p.city_id, p.id, c.name AS city_name FROM providers p JOIN cities c ON c.id = p.city_id WHERE p.account_id = $1;

-- name: getProfile :one
SELECT sqlc.embed(p), a.name, a.phone, a.frozen_at, CAST(coalesce(c.id, 0) AS BIGINT) AS pending
FROM providers p JOIN accounts a ON a.id = p.account_id
LEFT JOIN certifications c ON c.city_id = p.city_id AND c.provider_id = p.id AND c.status = 'pending'
WHERE p.city_id = $1 AND p.id = $2;

-- name: searchProfiles :many
-- The CASE is Profile.Readiness.
SELECT sqlc.embed(p), a.name, a.phone, a.frozen_at, CAST(coalesce(c.id, 0) AS BIGINT) AS pending
FROM providers p JOIN accounts a ON a.id = p.account_id
LEFT JOIN certifications c ON c.city_id = p.city_id AND c.provider_id = p.id AND c.status = 'pending'
WHERE (p.created_at, p.id) < (CAST(sqlc.arg(before_key) AS BIGINT), CAST(sqlc.arg(before_id) AS BIGINT))
  AND (CAST(sqlc.arg(cities) AS TEXT) = '[]'
       OR p.city_id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT))))
  AND CAST(sqlc.arg(of_kind) AS TEXT) IN ('', p.kind)
  AND lower(a.name || ' ' || a.phone || ' ' || p.external_id) LIKE lower(CAST(sqlc.arg(pattern) AS TEXT)) ESCAPE '!'
  AND CAST(sqlc.arg(readiness) AS TEXT) IN ('', CASE
        WHEN a.frozen_at <> 0 THEN 'frozen'
        WHEN NOT p.certified OR p.expires_at BETWEEN 1 AND CAST(sqlc.arg(now) AS BIGINT)
          THEN CASE WHEN c.id IS NOT NULL THEN 'in_review' WHEN p.certified THEN 'expired' ELSE 'uncertified' END
        WHEN p.suspended_until_at > CAST(sqlc.arg(now) AS BIGINT) THEN 'suspended'
        WHEN p.skills = '[]' OR NOT p.has_area THEN 'incomplete'
        WHEN NOT p.accepting THEN 'paused'
        ELSE 'ready' END)
ORDER BY p.created_at DESC, p.id DESC LIMIT CAST(sqlc.arg(most) AS BIGINT);

-- name: updateProvider :exec
UPDATE providers
SET external_id = $3, has_area = $4, lng = $5, lat = $6, radius_km = $7, skills = $8, hours = $9, daily_limit = $10, accepting = $11, prior_rating = $12
WHERE city_id = $1 AND id = $2;

-- name: deleteUnusedProvider :execrows
DELETE FROM providers
WHERE providers.city_id = $1 AND providers.id = $2 AND providers.suspended_until_at <= sqlc.arg(now)
  AND NOT EXISTS (SELECT 1 FROM all_jobs j WHERE j.city_id = $1 AND j.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM offers f WHERE f.city_id = $1 AND f.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM past_offers f WHERE f.city_id = $1 AND f.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM orders o WHERE o.city_id = $1 AND o.wanted_id = $2 AND o.ended_at = 0)
  AND NOT EXISTS (SELECT 1 FROM series s WHERE s.city_id = $1 AND s.provider_id = $2 AND s.status <> 'ended')
  AND NOT EXISTS (SELECT 1 FROM earnings e WHERE e.city_id = $1 AND e.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM base_pay b WHERE b.city_id = $1 AND b.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM calendar e WHERE e.city_id = $1 AND e.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM leaves l WHERE l.city_id = $1 AND l.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM all_crews w WHERE w.city_id = $1 AND w.provider_id = $2 AND w.assists)
  AND NOT EXISTS (SELECT 1 FROM certifications c WHERE c.city_id = $1 AND c.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM bank_accounts b WHERE b.city_id = $1 AND b.provider_id = $2)
  AND NOT EXISTS (SELECT 1 FROM members m WHERE m.city_id = $1 AND m.provider_id = $2);

-- name: listSkills :many
SELECT i.id, i.name, c.name AS category
FROM items i JOIN categories c ON c.id = i.category_id
WHERE i.status = 'enabled' OR i.id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(held) AS TEXT)))
ORDER BY c.id, i.id;

-- name: listItemStatuses :many
SELECT i.id, CAST(i.status = 'enabled' AS BOOLEAN) AS enabled FROM items i
WHERE i.status <> 'draft' AND i.id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(ids) AS TEXT)));
