-- +goose Up
-- Orders that have ended and are not paid in full. They are never archived. The index
-- serves the view only while their two conditions read the same.
CREATE INDEX orders_owing ON orders (customer_id, ended_at, id)
WHERE ended_at <> 0 AND payable_fen - waived_fen > paid_fen + drawn_fen - refund_owed_fen - refunded_fen;
CREATE VIEW debts AS
SELECT city_id, id AS order_id, customer_id, service_name, area, ended_at, alarm,
       CAST(payable_fen - waived_fen AS BIGINT) AS charged_fen,
       CAST(payable_fen - waived_fen - paid_fen - drawn_fen + refund_owed_fen + refunded_fen AS BIGINT) AS owing_fen
FROM orders
WHERE ended_at <> 0 AND payable_fen - waived_fen > paid_fen + drawn_fen - refund_owed_fen - refunded_fen;

CREATE INDEX past_orders_by_bill ON past_orders (customer_id, ended_at, id);

-- Customers who get a monthly bill. The row is deleted with its customer's personal details.
CREATE TABLE companies (
    customer_id BIGINT PRIMARY KEY REFERENCES accounts (id),
    name        TEXT   NOT NULL,
    tax_number  TEXT   NOT NULL,
    contact     TEXT   NOT NULL,
    phone       TEXT   NOT NULL,
    email       TEXT   NOT NULL,
    -- How long after its month a bill is due. With 0, each order is paid as anyone's is.
    days_to_pay BIGINT NOT NULL,
    -- The messages about bills that were due by then have been sent.
    told_at     BIGINT NOT NULL
);

-- One sum that paid for several orders has a row for each of their cities.
CREATE TABLE receipts (
    city_id     BIGINT NOT NULL,
    id          BIGINT NOT NULL,
    customer_id BIGINT NOT NULL,
    channel     TEXT   NOT NULL,
    amount_fen  BIGINT NOT NULL,
    orders      BIGINT NOT NULL,
    -- It may name the payer, and so can be erased.
    note        TEXT   NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (city_id, id)
);
CREATE INDEX receipts_by_customer ON receipts (customer_id, created_at, id);

CREATE TABLE invoices (
    city_id     BIGINT NOT NULL,
    id          BIGINT NOT NULL,
    customer_id BIGINT NOT NULL,
    kind        TEXT   NOT NULL,
    -- That of the bill, if it was asked for one.
    month       TEXT   NOT NULL,
    amount_fen  BIGINT NOT NULL,
    status      TEXT   NOT NULL,
    code        TEXT   NOT NULL DEFAULT '',
    number      TEXT   NOT NULL DEFAULT '',
    red_code    TEXT   NOT NULL DEFAULT '',
    red_number  TEXT   NOT NULL DEFAULT '',
    created_at  BIGINT NOT NULL,
    issued_at   BIGINT NOT NULL DEFAULT 0,
    -- When it was rejected, withdrawn or reversed.
    ended_at    BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (city_id, id)
);
CREATE INDEX invoices_by_id ON invoices (id);
CREATE INDEX invoices_by_status ON invoices (status, created_at, id);
CREATE INDEX invoices_by_customer ON invoices (customer_id, created_at, id);

-- Everything personal about an invoice, apart so that it can be erased.
CREATE TABLE invoice_titles (
    city_id      BIGINT NOT NULL,
    invoice_id   BIGINT NOT NULL,
    buyer        TEXT   NOT NULL,
    name         TEXT   NOT NULL,
    tax_number   TEXT   NOT NULL,
    address      TEXT   NOT NULL,
    phone        TEXT   NOT NULL,
    bank         TEXT   NOT NULL,
    bank_account TEXT   NOT NULL,
    email        TEXT   NOT NULL,
    note         TEXT   NOT NULL,
    -- Why finance rejected it.
    reason       TEXT   NOT NULL DEFAULT '',
    PRIMARY KEY (city_id, invoice_id),
    FOREIGN KEY (city_id, invoice_id) REFERENCES invoices (city_id, id)
);

-- There is no foreign key to orders, which get archived.
CREATE TABLE invoice_lines (
    city_id      BIGINT NOT NULL,
    invoice_id   BIGINT NOT NULL,
    order_id     BIGINT NOT NULL,
    service_name TEXT   NOT NULL,
    ended_at     BIGINT NOT NULL,
    amount_fen   BIGINT NOT NULL,
    -- False once the invoice has ended, which frees the amount for another.
    stands       BOOLEAN NOT NULL,
    PRIMARY KEY (city_id, invoice_id, order_id),
    FOREIGN KEY (city_id, invoice_id) REFERENCES invoices (city_id, id)
);
CREATE INDEX invoice_lines_by_order ON invoice_lines (city_id, order_id, stands, amount_fen);

-- Every number in use, red-letter ones too. They are the firm's, whatever the city.
CREATE TABLE invoice_numbers (
    number     TEXT   NOT NULL,
    code       TEXT   NOT NULL,
    invoice_id BIGINT NOT NULL,
    PRIMARY KEY (number, code)
);
