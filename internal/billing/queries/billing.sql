-- name: countCities :one
SELECT count(*) FROM cities;
