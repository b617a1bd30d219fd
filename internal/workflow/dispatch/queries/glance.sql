-- name: getGlance :one
SELECT CAST(EXISTS (SELECT 1 FROM offers f WHERE f.city_id = $1 AND f.provider_id = $2 AND f.status = 'open') AS BOOLEAN) AS offer,
       CAST(EXISTS (SELECT 1 FROM briefings b WHERE b.city_id = $1 AND b.provider_id = $2) AS BOOLEAN) AS news,
       CAST(EXISTS (SELECT 1 FROM jobs j WHERE j.city_id = $1 AND j.provider_id = $2 AND j.ended_at = 0)
           OR EXISTS (SELECT 1 FROM crews c WHERE c.city_id = $1 AND c.provider_id = $2 AND c.assists) AS BOOLEAN) AS jobs;
