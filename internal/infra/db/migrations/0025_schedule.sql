-- +goose Up
ALTER TABLE items ADD COLUMN crew_size BIGINT NOT NULL DEFAULT 1;
-- Its price is for coming out, and the work is quoted on site.
ALTER TABLE items ADD COLUMN call_out BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE orders ADD COLUMN crew_size BIGINT NOT NULL DEFAULT 1;
ALTER TABLE orders ADD COLUMN call_out BOOLEAN NOT NULL DEFAULT FALSE;
-- The provider who was asked for, and the series that it is a visit of; 0 for none.
ALTER TABLE orders ADD COLUMN wanted_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN series_id BIGINT NOT NULL DEFAULT 0;
-- The pack that it drew on, and the worth of that visit until it is returned.
ALTER TABLE orders ADD COLUMN pack_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN drawn_fen BIGINT NOT NULL DEFAULT 0;
-- The part of total_fen that was added after it was paid for, and so may be owing.
ALTER TABLE orders ADD COLUMN added_fen BIGINT NOT NULL DEFAULT 0;
-- A redo or a return visit: of which order, and what the firm pays anyone but the wanted provider for it.
ALTER TABLE orders ADD COLUMN follow_up TEXT NOT NULL DEFAULT '';
ALTER TABLE orders ADD COLUMN follows_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE orders ADD COLUMN allowance_fen BIGINT NOT NULL DEFAULT 0;
-- Reminders that fell due up to this time are sent, or not wanted.
ALTER TABLE orders ADD COLUMN reminded_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX orders_by_first ON orders (city_id, follows_id) WHERE follows_id <> 0;
CREATE INDEX orders_by_pack ON orders (pack_id) WHERE pack_id <> 0;

INSERT INTO tasks (city_id, kind, subject, lane, due_at)
SELECT city_id, 'order.reminder', id, 'deadline', created_at FROM orders WHERE status IN ('unpaid', 'dispatching', 'assigned');

-- A visit of a series, which the cap neither limits nor counts.
ALTER TABLE jobs ADD COLUMN regular BOOLEAN NOT NULL DEFAULT FALSE;
-- When its times or place last changed; 0 if they never did.
ALTER TABLE jobs ADD COLUMN replanned_at BIGINT NOT NULL DEFAULT 0;
-- Why it was taken from its provider, if it was.
ALTER TABLE jobs ADD COLUMN end_cause TEXT NOT NULL DEFAULT '';

-- In a crew of the firm's workers, each one's part of the job's pay.
ALTER TABLE crews ADD COLUMN pay_fen BIGINT NOT NULL DEFAULT 0;
-- Set for each of them but the job's own provider, who leads.
ALTER TABLE crews ADD COLUMN assists BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX crews_by_assistant ON crews (city_id, provider_id) WHERE assists;

-- How many of an agency's people it takes. Leave of 0 hands is the whole provider's.
ALTER TABLE calendar ADD COLUMN hands BIGINT NOT NULL DEFAULT 1;
-- A hold carries what its order asks of a provider, so that it can be moved without that order's lock.
ALTER TABLE calendar ADD COLUMN terms TEXT NOT NULL DEFAULT '';
CREATE INDEX calendar_holds ON calendar (city_id, order_id) WHERE kind = 'hold';

-- Time off. While it stands, the calendar has a row with the same id.
CREATE TABLE leaves (
    city_id      BIGINT NOT NULL,
    id           BIGINT NOT NULL,
    provider_id  BIGINT NOT NULL,
    -- One of an agency's people; 0 for the provider as a whole.
    member_id    BIGINT NOT NULL,
    kind         TEXT   NOT NULL,
    start_at     BIGINT NOT NULL,
    end_at       BIGINT NOT NULL,
    note         TEXT   NOT NULL,
    account_id   BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    cancelled_at BIGINT NOT NULL,
    PRIMARY KEY (city_id, id),
    FOREIGN KEY (city_id, provider_id) REFERENCES providers (city_id, id)
);
CREATE INDEX leaves_by_id ON leaves (id);
CREATE INDEX leaves_by_provider ON leaves (city_id, provider_id, end_at);
CREATE INDEX leaves_by_end ON leaves (city_id, end_at, id);

-- The orders whose jobs time off took away. It has no key to them, as they may be archived first.
CREATE TABLE leave_orders (
    city_id  BIGINT NOT NULL,
    leave_id BIGINT NOT NULL,
    order_id BIGINT NOT NULL,
    PRIMARY KEY (city_id, leave_id, order_id),
    FOREIGN KEY (city_id, leave_id) REFERENCES leaves (city_id, id)
);

-- It has no key to its order, which may be archived first.
CREATE TABLE give_backs (
    city_id     BIGINT NOT NULL,
    order_id    BIGINT NOT NULL,
    provider_id BIGINT NOT NULL,
    reason      TEXT   NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (city_id, order_id, provider_id)
);
CREATE INDEX give_backs_by_provider ON give_backs (city_id, provider_id, created_at);

-- Whom a customer wants again, or never again.
CREATE TABLE stances (
    city_id     BIGINT NOT NULL,
    customer_id BIGINT NOT NULL,
    provider_id BIGINT NOT NULL,
    kind        TEXT   NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (city_id, customer_id, provider_id)
);
CREATE INDEX stances_by_customer ON stances (customer_id);

CREATE TABLE series (
    city_id         BIGINT NOT NULL REFERENCES cities (id),
    id              BIGINT NOT NULL,
    customer_id     BIGINT NOT NULL,
    service_id      BIGINT NOT NULL,
    service_name    TEXT   NOT NULL,
    address_id      BIGINT NOT NULL,
    quantity        BIGINT NOT NULL,
    notes           TEXT   NOT NULL,
    -- When its visits are, on the city's wall clock, counted from the first.
    pattern         TEXT   NOT NULL,
    first_at        BIGINT NOT NULL,
    -- No visit is planned from this time on; 0 for no end.
    until_at        BIGINT NOT NULL,
    provider_id     BIGINT NOT NULL,
    terms           TEXT   NOT NULL,
    status          TEXT   NOT NULL,
    -- When it began, or was last paused by someone or resumed.
    active_at       BIGINT NOT NULL,
    -- When a pause ends by itself; 0 if it does not.
    paused_until_at BIGINT NOT NULL,
    -- Why it paused itself, if it did.
    problem         TEXT   NOT NULL,
    created_at      BIGINT NOT NULL,
    PRIMARY KEY (city_id, id)
);
CREATE INDEX series_by_id ON series (id);
CREATE INDEX series_by_customer ON series (customer_id);
CREATE INDEX series_by_age ON series (created_at, id);

-- A time in a series' pattern that has become an order or, with an order of 0, is skipped.
CREATE TABLE visits (
    city_id    BIGINT NOT NULL,
    series_id  BIGINT NOT NULL,
    planned_at BIGINT NOT NULL,
    order_id   BIGINT NOT NULL,
    PRIMARY KEY (city_id, series_id, planned_at),
    FOREIGN KEY (city_id, series_id) REFERENCES series (city_id, id)
);

-- What a city sells: so many visits of one size, for one price.
CREATE TABLE pack_deals (
    id         BIGINT  PRIMARY KEY,
    city_id    BIGINT  NOT NULL REFERENCES cities (id) ON DELETE CASCADE,
    service_id BIGINT  NOT NULL REFERENCES services (id) ON DELETE CASCADE,
    quantity   BIGINT  NOT NULL,
    visits     BIGINT  NOT NULL,
    price_fen  BIGINT  NOT NULL,
    on_sale    BOOLEAN NOT NULL
);
CREATE INDEX pack_deals_by_city ON pack_deals (city_id);

CREATE TABLE packs (
    id              BIGINT PRIMARY KEY,
    customer_id     BIGINT NOT NULL REFERENCES accounts (id),
    -- The deal that was bought, copied so that later edits never change a pack.
    deal_id         BIGINT NOT NULL,
    city_id         BIGINT NOT NULL,
    service_id      BIGINT NOT NULL,
    service_name    TEXT   NOT NULL,
    unit            TEXT   NOT NULL,
    quantity        BIGINT NOT NULL,
    visits          BIGINT NOT NULL,
    price_fen       BIGINT NOT NULL,
    -- The trade that paid for it; 0 until one has.
    trade_id        BIGINT NOT NULL,
    visits_left     BIGINT NOT NULL CHECK (visits_left >= 0),
    balance_fen     BIGINT NOT NULL CHECK (balance_fen >= 0),
    visits_refunded BIGINT NOT NULL,
    created_at      BIGINT NOT NULL
);
CREATE INDEX packs_by_customer ON packs (customer_id, created_at, id);

-- More time or parts, as proposed on site.
CREATE TABLE extras (
    city_id     BIGINT NOT NULL,
    order_id    BIGINT NOT NULL,
    id          BIGINT NOT NULL,
    note        TEXT   NOT NULL,
    minutes     BIGINT NOT NULL,
    labour_fen  BIGINT NOT NULL,
    parts       TEXT   NOT NULL,
    status      TEXT   NOT NULL,
    created_at  BIGINT NOT NULL,
    answered_at BIGINT NOT NULL,
    PRIMARY KEY (city_id, order_id, id),
    FOREIGN KEY (city_id, order_id) REFERENCES orders (city_id, id)
);

-- What the firm pays a customer for damage. It has no key to its order, which may be archived first.
CREATE TABLE compensations (
    city_id      BIGINT NOT NULL,
    id           BIGINT NOT NULL,
    order_id     BIGINT NOT NULL,
    amount_fen   BIGINT NOT NULL,
    -- The part of it that comes out of this provider's pay.
    provider_id  BIGINT NOT NULL,
    provider_fen BIGINT NOT NULL,
    reason       TEXT   NOT NULL,
    status       TEXT   NOT NULL,
    -- How it was paid.
    channel      TEXT   NOT NULL,
    created_at   BIGINT NOT NULL,
    settled_at   BIGINT NOT NULL,
    PRIMARY KEY (city_id, id)
);
CREATE INDEX compensations_by_id ON compensations (id);
CREATE INDEX compensations_by_order ON compensations (city_id, order_id);
CREATE INDEX compensations_by_status ON compensations (status, created_at, id);
