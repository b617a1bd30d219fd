-- name: listAssignments :many
SELECT d.via, d.decided_at, d.since_at, o.category_id, o.area
FROM all_decisions d CROSS JOIN all_orders o
WHERE o.city_id = d.city_id AND o.id = d.order_id
  AND d.city_id = $1 AND d.outcome = 'assigned' AND d.since_at <> 0 AND d.decided_at >= sqlc.arg(since) AND d.decided_at < sqlc.arg(until)
LIMIT CAST(sqlc.arg(most) AS BIGINT);

-- name: countOffers :many
SELECT o.category_id, o.area, f.status, f.reason, count(*) AS offers
FROM offers f JOIN orders o ON o.city_id = f.city_id AND o.id = f.order_id
WHERE f.city_id = $1 AND f.offered_at >= sqlc.arg(since) AND f.offered_at < sqlc.arg(until)
GROUP BY o.category_id, o.area, f.status, f.reason
UNION ALL SELECT o.category_id, o.area, f.status, f.reason, count(*)
FROM past_offers f JOIN past_orders o ON o.city_id = f.city_id AND o.id = f.order_id
WHERE f.city_id = $1 AND f.offered_at >= sqlc.arg(since) AND f.offered_at < sqlc.arg(until)
GROUP BY o.category_id, o.area, f.status, f.reason;

-- name: countManual :one
SELECT count(*) AS assigned, count(CASE WHEN via = 'desk' THEN 1 END) AS by_hand FROM all_decisions
WHERE city_id = $1 AND outcome = 'assigned' AND since_at <> 0 AND decided_at >= sqlc.arg(since) AND decided_at < sqlc.arg(until);
