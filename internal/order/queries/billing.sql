-- name: getDaysToPay :one
SELECT CAST(coalesce(max(days_to_pay), 0) AS BIGINT) FROM companies WHERE customer_id = $1;

-- name: countInvoiceLines :one
SELECT count(*) FROM invoice_lines WHERE city_id = $1 AND order_id = $2 AND stands;
