-- name: listZones :many
SELECT id, zone FROM cities;

-- name: listOrders :many
SELECT city_id, id, customer_id, lng, lat, earliest_at, latest_at, open_until_at, minutes, total_fen, discount_fen, payable_fen,
       terms, waived_fen, paid_fen, refund_owed_fen, refunded_fen, status, alarm, job_id, version,
       crew_size, series_id, pack_id, drawn_fen, added_fen, service_id, source, voucher, source_fee_fen, accuracy, follow_up
FROM all_orders ORDER BY city_id, id;

-- name: listJobs :many
SELECT id, order_id, provider_id, status, via, start_at, end_at, pay_fen, bonus_fen, cap, speed_kmh, claimed_version, ended_version, ended_at,
       regular, replanned_at, extras_fen
FROM all_jobs ORDER BY city_id, id;

-- name: listProviders :many
SELECT city_id, id, kind, version FROM providers ORDER BY city_id, id;

-- name: listCrews :many
SELECT c.job_id, c.provider_id, c.member_id, c.pay_fen, c.extras_fen, CAST(coalesce(m.provider_id, 0) AS BIGINT) AS employer
FROM all_crews c LEFT JOIN members m ON m.city_id = c.city_id AND m.id = c.member_id;

-- name: listCalendar :many
SELECT provider_id, order_id, job_id, start_at, end_at, lng, lat FROM calendar
WHERE kind = 'job' ORDER BY city_id, provider_id, end_at, id;

-- name: listTasks :many
SELECT kind, subject FROM tasks WHERE kind IN ('order.deadline', 'dispatch.timer', 'payment.refund', 'payment.trade', 'provider.cover', 'roster.series');

-- name: listQueue :many
SELECT order_id, attempt_at, offer_id, desk FROM dispatch_queue;

-- name: listOffers :many
SELECT id, order_id, provider_id, status, start_at, pay_fen, expires_at, ended_at FROM all_offers ORDER BY city_id, id;

-- name: listHolds :many
SELECT provider_id, order_id, start_at, end_at, hands FROM calendar WHERE kind = 'hold' ORDER BY city_id, provider_id, start_at, id;

-- name: listLeaves :many
SELECT l.id, l.provider_id, l.member_id, l.start_at, l.end_at, l.created_at, l.cancelled_at,
       CAST(EXISTS (
           SELECT 1 FROM calendar c
           WHERE c.city_id = l.city_id AND c.provider_id = l.provider_id AND c.end_at = l.end_at AND c.id = l.id AND c.start_at = l.start_at
       ) AS BOOLEAN) AS on_calendar
FROM leaves l ORDER BY l.city_id, l.id;

-- name: listSeries :many
SELECT id, status, paused_until_at FROM series ORDER BY city_id, id;

-- name: listVisits :many
SELECT series_id, order_id FROM visits WHERE order_id <> 0 ORDER BY city_id, series_id, planned_at;
