-- name: insertSignInLink :exec
INSERT INTO sign_in_links (id, account_id, digest, issuer_id, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6);

-- name: findSignInLink :one
SELECT * FROM sign_in_links WHERE digest = $1;

-- name: getSignInLink :one
SELECT * FROM sign_in_links WHERE id = $1;

-- name: listLiveLinks :many
SELECT sqlc.embed(l), coalesce(a.name, '') AS issuer
FROM sign_in_links l LEFT JOIN accounts a ON a.id = l.issuer_id
WHERE l.account_id = $1 AND l.revoked_at = 0 AND l.expires_at > sqlc.arg(now)
ORDER BY l.seen_at DESC, l.created_at DESC, l.id DESC;

-- name: useSignInLink :exec
UPDATE sign_in_links SET used_at = $2, seen_at = $2, expires_at = $3, taker = $4, system = $5, in_wechat = $6 WHERE id = $1;

-- name: prolongSignInLink :exec
UPDATE sign_in_links SET seen_at = $2, expires_at = $3 WHERE id = $1;

-- name: revokeSignInLink :exec
UPDATE sign_in_links SET revoked_at = $2 WHERE id = $1 AND revoked_at = 0;

-- name: revokeSignInLinks :exec
UPDATE sign_in_links SET revoked_at = $2 WHERE account_id = $1 AND revoked_at = 0;

-- name: revokeUnusedLinksBy :exec
UPDATE sign_in_links SET revoked_at = sqlc.arg(now)
WHERE issuer_id = sqlc.arg(issuer_id) AND used_at = 0 AND revoked_at = 0 AND expires_at > sqlc.arg(now);

-- name: listUnusedLinks :many
SELECT * FROM sign_in_links
WHERE (account_id = $1 OR issuer_id = $1) AND used_at = 0 AND revoked_at = 0 AND expires_at > sqlc.arg(now) ORDER BY id;

-- name: deleteOldSignInLinks :exec
DELETE FROM sign_in_links WHERE expires_at < $1;

-- name: forgetSignInLinks :exec
DELETE FROM sign_in_links WHERE account_id = $1;

-- name: noteSession :exec
UPDATE accounts SET session_until_at = $3 WHERE id = $1 AND session_epoch = $2;

-- name: searchRoll :many
-- The CASE is searchRollRow.standing. A customer belongs to each city where they have an address or an order.
-- Citus cannot look in orders for each account, so a page of those who have ordered is found first.
WITH matching AS NOT MATERIALIZED (
    SELECT a.id, a.name, a.phone, a.frozen_at, a.created_at, a.session_until_at FROM accounts a
    WHERE a.role = sqlc.arg(role) AND a.deleted_at = 0
      AND (a.created_at, a.id) > (CAST(sqlc.arg(after_key) AS BIGINT), CAST(sqlc.arg(after_id) AS BIGINT))
      AND lower(a.name || ' ' || a.phone) LIKE lower(CAST(sqlc.arg(pattern) AS TEXT)) ESCAPE '!'
      AND CASE
            WHEN a.session_until_at > CAST(sqlc.arg(now) AS BIGINT) OR a.id IN (SELECT l.account_id FROM sign_in_links l
                 WHERE l.revoked_at = 0 AND l.expires_at > CAST(sqlc.arg(now) AS BIGINT) AND l.used_at <> 0)
              THEN CAST(sqlc.arg(signed_in) AS BOOLEAN)
            WHEN a.id IN (SELECT l.account_id FROM sign_in_links l
                 WHERE l.revoked_at = 0 AND l.expires_at > CAST(sqlc.arg(now) AS BIGINT))
              THEN CAST(sqlc.arg(link_unused) AS BOOLEAN)
            ELSE CAST(sqlc.arg(no_link) AS BOOLEAN) END
)
SELECT a.id, a.name, a.phone, a.frozen_at, a.created_at, a.session_until_at,
       CAST((SELECT coalesce(max(l.seen_at), 0) FROM sign_in_links l
             WHERE l.account_id = a.id AND l.revoked_at = 0 AND l.expires_at > CAST(sqlc.arg(now) AS BIGINT)) AS BIGINT) AS seen,
       CAST((SELECT coalesce(max(l.expires_at), 0) FROM sign_in_links l
             WHERE l.account_id = a.id AND l.revoked_at = 0 AND l.expires_at > CAST(sqlc.arg(now) AS BIGINT) AND l.used_at = 0) AS BIGINT) AS link_until
FROM matching a
WHERE (CAST(sqlc.arg(cities) AS TEXT) = '[]'
    OR a.id IN (SELECT p.account_id FROM providers p
               WHERE p.city_id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT))))
    OR EXISTS (SELECT 1 FROM addresses d WHERE d.account_id = a.id
               AND d.city_id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT))))
    OR a.id IN (SELECT page.id FROM (
        SELECT DISTINCT m.created_at, m.id FROM matching m CROSS JOIN orders o WHERE o.customer_id = m.id
          AND o.city_id + 0 IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT)))
        ORDER BY m.created_at, m.id LIMIT CAST(sqlc.arg(most) AS BIGINT)) AS page)
    OR a.id IN (SELECT page.id FROM (
        SELECT DISTINCT m.created_at, m.id FROM matching m CROSS JOIN past_orders o WHERE o.customer_id = m.id
          AND o.city_id + 0 IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT)))
        ORDER BY m.created_at, m.id LIMIT CAST(sqlc.arg(most) AS BIGINT)) AS page))
ORDER BY a.created_at, a.id LIMIT CAST(sqlc.arg(most) AS BIGINT);
