package apptest

import "database/sql"

// Rows returns a query's cells as text, with NULL as empty.
func (w *World) Rows(query string, args ...any) (all [][]string) {
	w.T.Helper()
	rows, err := w.DB.Reader().QueryContext(w.T.Context(), query, args...)
	w.Must(err)
	defer func() { _ = rows.Close() }()
	columns, err := rows.Columns()
	w.Must(err)
	cells, into := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range cells {
		into[i] = &cells[i]
	}
	for rows.Next() {
		w.Must(rows.Scan(into...))
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		all = append(all, row)
	}
	w.Must(rows.Err())
	return all
}
