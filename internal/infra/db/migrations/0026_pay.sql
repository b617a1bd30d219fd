-- +goose Up
-- A provider's own rate, as JSON; empty for the city's share.
ALTER TABLE providers ADD COLUMN rate TEXT NOT NULL DEFAULT '';
-- The terms that were fixed when the job was offered or taken, as JSON. Where they are empty, the city's apply.
ALTER TABLE offers ADD COLUMN wage TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN wage TEXT NOT NULL DEFAULT '';
ALTER TABLE crews ADD COLUMN wage TEXT NOT NULL DEFAULT '';
-- The part of pay_fen that was added on site.
ALTER TABLE jobs ADD COLUMN extras_fen BIGINT NOT NULL DEFAULT 0;
ALTER TABLE crews ADD COLUMN extras_fen BIGINT NOT NULL DEFAULT 0;

-- What each ledger line on a provider's pay or cash was for. Pay that they gain and cash that they take are positive.
CREATE TABLE earnings (
    city_id      BIGINT NOT NULL,
    id           BIGINT NOT NULL,
    provider_id  BIGINT NOT NULL,
    source       TEXT NOT NULL,
    order_id     BIGINT NOT NULL,
    kind         TEXT NOT NULL,
    amount_fen   BIGINT NOT NULL,
    -- Decides which period it belongs to.
    earned_at    BIGINT NOT NULL,
    -- 0 until a statement takes it.
    statement_id BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (city_id, id)
);
CREATE INDEX earnings_by_statement ON earnings (city_id, provider_id, statement_id, earned_at, id);
CREATE INDEX earnings_by_order ON earnings (city_id, order_id, provider_id);

INSERT INTO earnings (city_id, id, provider_id, source, order_id, kind, amount_fen, earned_at)
SELECT city_id, row_number() OVER (ORDER BY posted_at, source, position), CAST(party AS BIGINT), source, order_id,
       CASE WHEN account = 'cash_held' THEN 'cash' WHEN source LIKE 'compensation%' THEN 'compensation'
            WHEN amount_fen > 0 THEN 'refund' ELSE 'share' END,
       CASE WHEN account = 'cash_held' THEN amount_fen ELSE -amount_fen END, posted_at
FROM ledger_lines WHERE account IN ('provider_payable', 'cash_held') AND party <> '';

-- Where one provider had an entry's pay, its bonus is theirs. Ids below 10^12 belong to no run.
INSERT INTO earnings (city_id, id, provider_id, source, order_id, kind, amount_fen, earned_at)
SELECT e.city_id, e.id + 500000000000, e.provider_id, e.source, e.order_id, 'bonus', b.amount_fen, e.earned_at
FROM earnings e JOIN ledger_lines b ON b.city_id = e.city_id AND b.source = e.source AND b.account = 'bonus'
WHERE e.kind = 'share'
  AND (SELECT count(*) FROM ledger_lines l WHERE l.city_id = e.city_id AND l.source = e.source AND l.account = 'provider_payable') = 1;
UPDATE earnings
SET amount_fen = amount_fen - coalesce((SELECT b.amount_fen FROM earnings b WHERE b.city_id = earnings.city_id AND b.id = earnings.id + 500000000000), 0)
WHERE kind = 'share';

-- What finance enters by hand: an adjustment of pay, or cash handed in.
CREATE TABLE pay_entries (
    city_id     BIGINT NOT NULL,
    source      TEXT NOT NULL,
    provider_id BIGINT NOT NULL,
    kind        TEXT NOT NULL,
    amount_fen  BIGINT NOT NULL,
    -- How cash was handed in.
    channel     TEXT NOT NULL,
    note        TEXT NOT NULL,
    account_id  BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (city_id, source)
);

-- Pay by the month, from the day that begins at from_at until the provider's next row.
CREATE TABLE base_pay (
    city_id     BIGINT NOT NULL,
    provider_id BIGINT NOT NULL,
    from_at     BIGINT NOT NULL,
    monthly_fen BIGINT NOT NULL,
    PRIMARY KEY (city_id, provider_id, from_at),
    FOREIGN KEY (city_id, provider_id) REFERENCES providers (city_id, id)
);

-- A city's periods follow each other without a gap.
CREATE TABLE pay_periods (
    city_id    BIGINT NOT NULL REFERENCES cities (id),
    id         BIGINT NOT NULL,
    from_at    BIGINT NOT NULL,
    until_at   BIGINT NOT NULL,
    account_id BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    -- 0 while its statements are being drawn up.
    closed_at  BIGINT NOT NULL,
    PRIMARY KEY (city_id, id)
);
CREATE INDEX pay_periods_by_id ON pay_periods (id);
CREATE UNIQUE INDEX pay_periods_by_start ON pay_periods (city_id, from_at);

-- One provider's account for one period. Only the last five columns ever change.
CREATE TABLE statements (
    city_id          BIGINT NOT NULL,
    id               BIGINT NOT NULL,
    period_id        BIGINT NOT NULL,
    provider_id      BIGINT NOT NULL,
    from_at          BIGINT NOT NULL,
    until_at         BIGINT NOT NULL,
    -- The carried_fen and cash_left_fen of the statement before.
    brought_fen      BIGINT NOT NULL,
    cash_brought_fen BIGINT NOT NULL,
    -- Its earnings, by kind and with their signs.
    share_fen        BIGINT NOT NULL,
    bonus_fen        BIGINT NOT NULL,
    extras_fen       BIGINT NOT NULL,
    base_pay_fen     BIGINT NOT NULL,
    adjustment_fen   BIGINT NOT NULL,
    refund_fen       BIGINT NOT NULL,
    compensation_fen BIGINT NOT NULL,
    cash_fen         BIGINT NOT NULL,
    hand_in_fen      BIGINT NOT NULL,
    -- The cash that they keep as pay, what is to be paid out, and what they owe if deductions were the greater.
    kept_fen         BIGINT NOT NULL,
    net_fen          BIGINT NOT NULL,
    carried_fen      BIGINT NOT NULL,
    cash_left_fen    BIGINT NOT NULL,
    -- When it was last put on a payout sheet.
    listed_at        BIGINT NOT NULL DEFAULT 0,
    paid_at          BIGINT NOT NULL DEFAULT 0,
    channel          TEXT NOT NULL DEFAULT '',
    reference        TEXT NOT NULL DEFAULT '',
    -- How often it has been marked paid, since a transfer can come back.
    payments         BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (city_id, id),
    UNIQUE (city_id, period_id, provider_id),
    FOREIGN KEY (city_id, period_id) REFERENCES pay_periods (city_id, id),
    FOREIGN KEY (city_id, provider_id) REFERENCES providers (city_id, id)
);
CREATE INDEX statements_by_id ON statements (id);
CREATE INDEX statements_by_provider ON statements (city_id, provider_id, until_at);
