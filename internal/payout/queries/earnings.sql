-- name: insertPayEntry :exec
INSERT INTO pay_entries (city_id, source, provider_id, kind, amount_fen, channel, note, account_id, created_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9);

-- name: sumOpen :many
SELECT kind, CAST(sum(amount_fen) AS BIGINT) AS total FROM earnings
WHERE city_id = $1 AND provider_id = $2 AND statement_id = 0 AND earned_at < $3 GROUP BY kind;

-- name: sumHandedInSince :one
SELECT CAST(coalesce(-sum(amount_fen), 0) AS BIGINT) FROM earnings
WHERE city_id = $1 AND provider_id = $2 AND statement_id = 0 AND earned_at >= $3 AND kind = 'hand_in';

-- name: listLines :many
-- An order's earnings make one line, and any other earning a line of its own.
SELECT l.*, coalesce(n.note, '') AS note, coalesce(a.name, '') AS entered_by FROM (
    SELECT e.order_id, CAST(max(e.id) AS BIGINT) AS id, CAST(max(e.earned_at) AS BIGINT) AS latest, CAST(max(e.source) AS TEXT) AS last_source,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'share'), 0) AS BIGINT) AS share,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'bonus'), 0) AS BIGINT) AS bonus,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'extras'), 0) AS BIGINT) AS extras,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'base_pay'), 0) AS BIGINT) AS base_pay,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'adjustment'), 0) AS BIGINT) AS adjustment,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'refund'), 0) AS BIGINT) AS refund,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'compensation'), 0) AS BIGINT) AS compensation,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'cash'), 0) AS BIGINT) AS cash,
           CAST(coalesce(sum(e.amount_fen) FILTER (WHERE e.kind = 'hand_in'), 0) AS BIGINT) AS hand_in
    FROM earnings e WHERE e.city_id = $1 AND e.provider_id = $2 AND e.statement_id = $3
    GROUP BY e.order_id, CASE WHEN e.order_id = 0 THEN e.id ELSE 0 END
) AS l LEFT JOIN pay_entries n ON n.city_id = $1 AND n.source = l.last_source LEFT JOIN accounts a ON a.id = n.account_id
WHERE (l.latest, l.id) < (CAST(sqlc.arg(before_key) AS BIGINT), CAST(sqlc.arg(before_id) AS BIGINT))
ORDER BY l.latest DESC, l.id DESC LIMIT CAST(sqlc.arg(most) AS BIGINT);

-- name: listCashHolders :many
SELECT h.id, h.held FROM (
    SELECT p.id, CAST(
        coalesce((SELECT s.cash_left_fen FROM statements s WHERE s.city_id = p.city_id AND s.provider_id = p.id ORDER BY s.until_at DESC LIMIT 1), 0)
        + coalesce((SELECT sum(e.amount_fen) FROM earnings e
                    WHERE e.city_id = p.city_id AND e.provider_id = p.id AND e.statement_id = 0 AND e.kind IN ('cash', 'hand_in')), 0) AS BIGINT) AS held
    FROM providers p
    WHERE CAST(sqlc.arg(cities) AS TEXT) = '[]' OR p.city_id IN (SELECT CAST(value AS BIGINT) FROM json_each(CAST(sqlc.arg(cities) AS TEXT)))
) AS h WHERE h.held <> 0 ORDER BY h.held DESC, h.id DESC;
