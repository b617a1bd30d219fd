-- +goose Up
-- A workbook that a member of staff has asked for. The row goes when its file does.
CREATE TABLE exports (
    id              BIGINT PRIMARY KEY,
    account_id      BIGINT NOT NULL,
    -- The kind, language and filters, and the ids of the cities that it may show (none is all), as JSON.
    request         TEXT   NOT NULL,
    cities          TEXT   NOT NULL,
    status          TEXT   NOT NULL,
    -- Rises each time a node begins it. Only the latest attempt may report.
    attempt         BIGINT NOT NULL DEFAULT 0,
    -- By the real clock. Past it, a running export is begun again.
    leased_until_at BIGINT NOT NULL DEFAULT 0,
    percent         BIGINT NOT NULL DEFAULT 0,
    row_count       BIGINT NOT NULL DEFAULT 0,
    bytes           BIGINT NOT NULL DEFAULT 0,
    -- Why it failed, in its own language.
    problem         TEXT   NOT NULL DEFAULT '',
    created_at      BIGINT NOT NULL,
    expires_at      BIGINT NOT NULL
);
CREATE INDEX exports_by_account ON exports (account_id, created_at, id);
CREATE INDEX exports_unfinished ON exports (created_at, id) WHERE status IN ('queued', 'running');

CREATE INDEX ledger_by_order ON ledger_lines (city_id, order_id, posted_at);

-- Ledger lines with what explains them: a provider's name, a channel's reference, finance's note.
CREATE VIEW ledger_details AS
SELECT l.city_id, l.posted_at, l.source, l.position, l.order_id, l.account, l.party, l.amount_fen,
       coalesce(a.name, '') AS party_name, coalesce(t.channel_number, '') AS reference, coalesce(n.note, '') AS note
FROM ledger_lines l
LEFT JOIN providers p ON p.city_id = l.city_id
  AND p.id = CASE WHEN l.account IN ('provider_payable', 'cash_held') AND l.party <> '' THEN CAST(l.party AS BIGINT) END
LEFT JOIN accounts a ON a.id = p.account_id
LEFT JOIN trades t ON t.city_id = l.city_id AND t.id = CASE WHEN substr(l.source, 1, 6) = 'trade:' THEN CAST(substr(l.source, 7) AS BIGINT) END
LEFT JOIN pay_entries n ON n.city_id = l.city_id AND n.source = l.source;
