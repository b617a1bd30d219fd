-- +goose Up
-- An order is either in the working tables or, with all its rows, in their past_ twins. The
-- all_ views read both. To add a column: drop the view, add it to both tables, and create the view again.
CREATE INDEX orders_by_end ON orders (city_id, ended_at, id) WHERE ended_at <> 0;
CREATE INDEX ledger_by_time ON ledger_lines (city_id, posted_at);
CREATE INDEX order_contacts_by_phone ON order_contacts (phone);

CREATE TABLE past_orders AS SELECT * FROM orders WHERE 1 = 0;
CREATE UNIQUE INDEX past_orders_key ON past_orders (city_id, id);
CREATE INDEX past_orders_by_time ON past_orders (earliest_at, id);
CREATE INDEX past_orders_by_city ON past_orders (city_id, earliest_at, id);
CREATE INDEX past_orders_by_customer ON past_orders (customer_id, earliest_at, id);
CREATE INDEX past_orders_by_external_id ON past_orders (city_id, external_id) WHERE external_id <> '';
CREATE INDEX past_orders_by_first ON past_orders (city_id, follows_id) WHERE follows_id <> 0;
CREATE INDEX past_orders_by_pack ON past_orders (pack_id) WHERE pack_id <> 0;
CREATE VIEW all_orders AS SELECT * FROM orders UNION ALL SELECT * FROM past_orders;

CREATE TABLE past_order_lines AS SELECT * FROM order_lines WHERE 1 = 0;
CREATE UNIQUE INDEX past_order_lines_key ON past_order_lines (city_id, order_id, position);
CREATE VIEW all_order_lines AS SELECT * FROM order_lines UNION ALL SELECT * FROM past_order_lines;

CREATE TABLE past_order_contacts AS SELECT * FROM order_contacts WHERE 1 = 0;
CREATE UNIQUE INDEX past_order_contacts_key ON past_order_contacts (city_id, order_id);
CREATE INDEX past_order_contacts_by_phone ON past_order_contacts (phone);
CREATE VIEW all_order_contacts AS SELECT * FROM order_contacts UNION ALL SELECT * FROM past_order_contacts;

CREATE TABLE past_pay_links AS SELECT * FROM pay_links WHERE 1 = 0;
CREATE UNIQUE INDEX past_pay_links_key ON past_pay_links (city_id, order_id);
CREATE VIEW all_pay_links AS SELECT * FROM pay_links UNION ALL SELECT * FROM past_pay_links;

CREATE TABLE past_order_photos AS SELECT * FROM order_photos WHERE 1 = 0;
CREATE UNIQUE INDEX past_order_photos_key ON past_order_photos (city_id, order_id, upload_id);
CREATE VIEW all_order_photos AS SELECT * FROM order_photos UNION ALL SELECT * FROM past_order_photos;

CREATE TABLE past_extras AS SELECT * FROM extras WHERE 1 = 0;
CREATE UNIQUE INDEX past_extras_key ON past_extras (city_id, order_id, id);
CREATE VIEW all_extras AS SELECT * FROM extras UNION ALL SELECT * FROM past_extras;

CREATE TABLE past_jobs AS SELECT * FROM jobs WHERE 1 = 0;
CREATE UNIQUE INDEX past_jobs_key ON past_jobs (city_id, id);
CREATE INDEX past_jobs_by_order ON past_jobs (city_id, order_id);
CREATE INDEX past_jobs_by_provider ON past_jobs (city_id, provider_id, ended_at, id);
CREATE INDEX past_jobs_by_start ON past_jobs (city_id, provider_id, start_at, id) WHERE status <> 'cancelled';
CREATE INDEX past_jobs_cancelled ON past_jobs (city_id, provider_id, order_id) WHERE status = 'cancelled';
CREATE VIEW all_jobs AS SELECT * FROM jobs UNION ALL SELECT * FROM past_jobs;

CREATE TABLE past_crews AS SELECT * FROM crews WHERE 1 = 0;
CREATE UNIQUE INDEX past_crews_key ON past_crews (city_id, job_id, provider_id, member_id);
CREATE INDEX past_crews_by_assistant ON past_crews (city_id, provider_id) WHERE assists;
CREATE VIEW all_crews AS SELECT * FROM crews UNION ALL SELECT * FROM past_crews;

CREATE TABLE past_events AS SELECT * FROM events WHERE 1 = 0;
CREATE UNIQUE INDEX past_events_key ON past_events (city_id, order_id, version);
CREATE VIEW all_events AS SELECT * FROM events UNION ALL SELECT * FROM past_events;

CREATE TABLE past_offers AS SELECT * FROM offers WHERE 1 = 0;
CREATE UNIQUE INDEX past_offers_key ON past_offers (city_id, id);
CREATE INDEX past_offers_by_order ON past_offers (city_id, order_id);
CREATE INDEX past_offers_by_time ON past_offers (city_id, offered_at);
CREATE VIEW all_offers AS SELECT * FROM offers UNION ALL SELECT * FROM past_offers;

CREATE TABLE past_decisions AS SELECT * FROM decisions WHERE 1 = 0;
CREATE UNIQUE INDEX past_decisions_key ON past_decisions (city_id, order_id, id);
CREATE INDEX past_decisions_assigned ON past_decisions (city_id, decided_at) WHERE outcome = 'assigned';
CREATE VIEW all_decisions AS SELECT * FROM decisions UNION ALL SELECT * FROM past_decisions;

CREATE TABLE past_dispatch_steps AS SELECT * FROM dispatch_steps WHERE 1 = 0;
CREATE UNIQUE INDEX past_dispatch_steps_key ON past_dispatch_steps (city_id, order_id, id);
CREATE VIEW all_dispatch_steps AS SELECT * FROM dispatch_steps UNION ALL SELECT * FROM past_dispatch_steps;
