-- +goose Up
-- Each is partial, so that only a query which repeats the condition can be planned on it.
CREATE INDEX orders_by_placing ON orders (city_id, created_at) WHERE created_at <> 0;
CREATE INDEX past_orders_by_placing ON past_orders (city_id, created_at) WHERE created_at <> 0;
CREATE INDEX past_orders_called_off ON past_orders (city_id, ended_at) WHERE job_id = 0;
CREATE INDEX jobs_done ON jobs (city_id, ended_at) WHERE status IN ('finished', 'in_vain');
CREATE INDEX past_jobs_done ON past_jobs (city_id, ended_at) WHERE status IN ('finished', 'in_vain');
CREATE INDEX ledger_outcomes ON ledger_lines (city_id, order_id) WHERE source LIKE 'outcome:%';

-- Something changed that counts at a time already past. Every writer adds a row of its own.
CREATE TABLE stale_marks (
    city_id    BIGINT NOT NULL,
    id         BIGINT NOT NULL,
    from_at    BIGINT NOT NULL,
    through_at BIGINT NOT NULL,
    PRIMARY KEY (city_id, id)
);

-- Rises with every change to a city's roll-ups, so that sums read before one are never stored after it.
CREATE TABLE rollup_versions (
    city_id BIGINT PRIMARY KEY,
    version BIGINT NOT NULL
);

CREATE TABLE rolled_days (
    city_id   BIGINT  NOT NULL,
    -- Days since 1 January 1970, on the city's calendar.
    day       BIGINT  NOT NULL,
    -- The zone that the city had. Under any other, the day is rolled up again.
    zone      TEXT    NOT NULL,
    stale     BOOLEAN NOT NULL,
    -- Staff have asked for it to be rolled up again.
    wanted    BOOLEAN NOT NULL,
    -- Workers' available minutes in each hour, as JSON. Only this cannot be worked out again.
    available TEXT    NOT NULL,
    PRIMARY KEY (city_id, day)
);

-- The category is 0 for packs. The sums are a JSON list, in the order of report.Sums.
CREATE TABLE rollups (
    city_id     BIGINT NOT NULL,
    day         BIGINT NOT NULL,
    category_id BIGINT NOT NULL,
    sums        TEXT   NOT NULL,
    PRIMARY KEY (city_id, day, category_id)
);

-- The same, by the hour on the city's wall clock, as report.hourly encodes them.
CREATE TABLE hourly_rollups (
    city_id     BIGINT NOT NULL,
    day         BIGINT NOT NULL,
    category_id BIGINT NOT NULL,
    sums        TEXT   NOT NULL,
    PRIMARY KEY (city_id, day, category_id)
);
