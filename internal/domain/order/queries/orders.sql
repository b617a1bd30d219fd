-- name: insertOrder :execrows
INSERT INTO orders (
    city_id, id, external_id, customer_id, address_id, service_id, item_id, category_id, service_name, area, lng, lat,
    earliest_at, latest_at, minutes, total_fen, discount_fen, payable_fen, terms, waived_fen, paid_fen, refund_owed_fen, refunded_fen,
    status, alarm, job_id, version, created_at, pay_by_at, ended_at, hidden_at, open_until_at,
    crew_size, call_out, wanted_id, series_id, pack_id, drawn_fen, added_fen, follow_up, follows_id, allowance_fen, reminded_at,
    accuracy, source, voucher, source_fee_fen
) VALUES (
    $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32,
    $33, $34, $35, $36, $37, $38, $39, $40, $41, $42, $43, $44, $45, $46, $47
) ON CONFLICT (city_id, id) DO NOTHING;

-- name: lockOrders :many
UPDATE orders SET version = version WHERE city_id = $1 AND id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(ids) AS TEXT))) RETURNING *;

-- name: getWorkingOrder :one
SELECT * FROM orders WHERE city_id = $1 AND id = $2;

-- name: listWorkingOrders :many
SELECT * FROM orders WHERE city_id = $1 AND id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(ids) AS TEXT)));

-- name: updateOrder :execresult
UPDATE orders
SET status = $3, alarm = $4, job_id = $5, waived_fen = $6, paid_fen = $7, refund_owed_fen = $8, refunded_fen = $9, ended_at = $10,
    open_until_at = $12, drawn_fen = $13, pay_by_at = $14, version = version + 1
WHERE city_id = $1 AND id = $2 AND version = $11;

-- name: amendOrder :exec
UPDATE orders
SET address_id = $3, area = $4, lng = $5, lat = $6, earliest_at = $7, latest_at = $8, minutes = $9, pay_by_at = $10,
    total_fen = $11, payable_fen = $12, added_fen = $13, pack_id = $14, accuracy = $15
WHERE city_id = $1 AND id = $2;

-- name: setReminded :exec
UPDATE orders SET reminded_at = $3 WHERE city_id = $1 AND id = $2;

-- name: listFollowUps :many
SELECT * FROM all_orders WHERE city_id = $1 AND follows_id = $2 AND follows_id <> 0 ORDER BY created_at, id;

-- name: listTwins :many
SELECT id FROM orders
WHERE customer_id = $1 AND earliest_at = $2 AND latest_at = $3 AND service_id = $4 AND address_id = $5 AND external_id = $6
  AND pack_id = $7 AND wanted_id = $8 AND series_id = $9 AND follows_id = $10 AND voucher = $11
  AND city_id = $12 AND created_at >= sqlc.arg(since) AND status NOT IN ('cancelled', 'closed');

-- name: getCouponOfOrder :one
-- Apart from listTwins, because Citus keeps redemptions on another node.
SELECT CAST(coalesce((SELECT coupon_id FROM redemptions WHERE order_id = $1), 0) AS BIGINT);

-- name: establishPayLink :one
INSERT INTO pay_links (city_id, order_id, secret) VALUES ($1, $2, $3)
ON CONFLICT (city_id, order_id) DO UPDATE SET secret = pay_links.secret
RETURNING secret;

-- name: getPayLink :one
SELECT secret FROM all_pay_links WHERE city_id = $1 AND order_id = $2;

-- name: getOrder :one
SELECT * FROM all_orders WHERE city_id = $1 AND id = $2;

-- name: lockOrder :one
-- It sets a column that no index holds, so that none is rewritten.
UPDATE orders SET version = version WHERE city_id = $1 AND id = $2 RETURNING *;

-- name: insertLine :exec
INSERT INTO order_lines (city_id, order_id, position, kind, name, unit, quantity, unit_price_fen, amount_fen)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9);

-- name: listLines :many
SELECT * FROM all_order_lines WHERE city_id = $1 AND order_id = $2 ORDER BY position;

-- name: insertContact :exec
INSERT INTO order_contacts (city_id, order_id, name, phone, detail, notes) VALUES ($1, $2, $3, $4, $5, $6);

-- name: updateContact :exec
UPDATE order_contacts SET name = $3, phone = $4, detail = $5, notes = $6 WHERE city_id = $1 AND order_id = $2;

-- name: getContact :one
SELECT * FROM all_order_contacts WHERE city_id = $1 AND order_id = $2;

-- name: insertEvent :exec
INSERT INTO events (city_id, order_id, version, action, actor_role, account_id, cause, note, happened_at, snapshot)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10);

-- name: listEvents :many
SELECT sqlc.embed(e), coalesce(a.name, '') AS actor_name
FROM all_events e LEFT JOIN accounts a ON a.id = e.account_id
WHERE e.city_id = $1 AND e.order_id = $2 ORDER BY e.version;
