-- +goose Up
-- A deleted customer keeps an empty row, which their orders and packs refer to.
ALTER TABLE accounts ADD COLUMN deleted_at BIGINT NOT NULL DEFAULT 0;

-- A deleted customer whose traces are still being erased.
CREATE TABLE erasures (
    customer_id BIGINT PRIMARY KEY REFERENCES accounts (id),
    -- The order that it has got to, going from the latest service time back.
    before_key  BIGINT  NOT NULL,
    before_id   BIGINT  NOT NULL,
    last_pass   BOOLEAN NOT NULL
);

CREATE INDEX uploads_by_account ON uploads (account_id, id);
CREATE INDEX journal_by_subject ON journal (subject);
CREATE INDEX journal_by_person ON journal (person_id);
