-- name: insertPeriod :exec
INSERT INTO pay_periods (city_id, id, from_at, until_at, account_id, created_at, closed_at) VALUES ($1, $2, $3, $4, $5, $6, $7);

-- name: finishPeriod :exec
UPDATE pay_periods SET closed_at = $3 WHERE city_id = $1 AND id = $2 AND closed_at = 0;

-- name: getPeriod :one
SELECT * FROM pay_periods WHERE id = $1;

-- name: getLastPeriod :one
SELECT * FROM pay_periods WHERE city_id = $1 ORDER BY from_at DESC LIMIT 1;

-- name: getFirstEarning :one
SELECT CAST(coalesce(min(first), 0) AS BIGINT) FROM (
    SELECT min(e.earned_at) AS first FROM earnings e WHERE e.city_id = $1
    UNION ALL SELECT min(b.from_at) FROM base_pay b WHERE b.city_id = $1
) AS firsts;

-- name: listPeriods :many
SELECT * FROM pay_periods
WHERE (CAST(sqlc.arg(cities) AS TEXT) = '[]' OR city_id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT))))
  AND (until_at, id) < (CAST(sqlc.arg(before_key) AS BIGINT), CAST(sqlc.arg(before_id) AS BIGINT))
ORDER BY until_at DESC, id DESC LIMIT CAST(sqlc.arg(most) AS BIGINT);

-- name: sumPeriod :one
SELECT count(*) AS statements, CAST(coalesce(sum(net_fen), 0) AS BIGINT) AS net, CAST(coalesce(max(provider_id), 0) AS BIGINT) AS last_provider,
       count(*) FILTER (WHERE net_fen > 0 AND paid_at = 0) AS unpaid,
       CAST(coalesce(sum(net_fen) FILTER (WHERE paid_at = 0), 0) AS BIGINT) AS unpaid_net,
       count(*) FILTER (WHERE listed_at <> 0 AND paid_at = 0) AS listed,
       CAST(coalesce(sum(net_fen) FILTER (WHERE listed_at <> 0 AND paid_at = 0), 0) AS BIGINT) AS listed_net
FROM statements WHERE city_id = $1 AND period_id = $2;
