-- A generated installation with finished jobs, a bonus, cash and refunds, as format 24 stored it. Its keys, messages and log are left out. Never edit it.
INSERT INTO installation (name, value) VALUES
('identity', '{"id":"WYQ74ZFJM2ENQQDIX5IQKHVNH3","purpose":"demo"}');
DELETE FROM runs;
INSERT INTO runs (last) VALUES
(1);
DELETE FROM catalog_lock;
INSERT INTO catalog_lock (id, last_city) VALUES
(1, 1);
INSERT INTO cities (id, name, name_key, adcode, zone, lng, lat, status, settings) VALUES
(1, '杭州', '杭州', '', 'Asia/Shanghai', 120.155, 30.274, 'enabled', '{"mode":"grab","handover":"assign","strategy":"score","pool_lead_minutes":1,"retry_minutes":3,"radius_steps_km":[3,5,8],"worker_cap":10,"agency_cap":100,"speed_kmh":15,"grid_minutes":30,"lead_minutes":60,"horizon_days":30,"pay_within_minutes":15,"early_start_minutes":120,"provider_share_percent":80,"late_cancel_minutes":120,"late_cancel_fen":0,"close_within_days":15,"weights":{"rating":0.2,"skill":0.05,"usual":0.2,"distance":0.1,"load":0.05,"gap":0.05,"complaint":0.3,"late":0.1,"missed":0.05,"half_life_days":14},"weights_version":1,"instant_minutes":120,"audience_size":1000,"hall_after_minutes":5,"hall_bonus_fen":500,"surge_step_fen":500,"bonus_cap_fen":500,"offer_seconds":60,"position_minutes":15,"urgent_minutes":30,"freeze_after_penalties":5,"freeze_minutes":120,"manual_alarm_percent":20}');
INSERT INTO categories (id, name, name_key, status) VALUES
(1000000000001, '日常保洁', '日常保洁', 'enabled');
INSERT INTO items (id, category_id, name, name_key, unit, unit_minutes, min_quantity, price_fen, description, pictures, status) VALUES
(1000000000002, 1000000000001, '日常保洁', '日常保洁', 'hour', 60, 1, 5000, '', '[]', 'enabled');
INSERT INTO services (id, city_id, item_id, price_fen, featured, surcharges, status) VALUES
(1000000000003, 1, 1000000000002, 5000, FALSE, '[]', 'enabled');
INSERT INTO weight_versions (city_id, version, weights, account_id, created_at) VALUES
(1, 1, '{"rating":0.2,"skill":0.05,"usual":0.2,"distance":0.1,"load":0.05,"gap":0.05,"complaint":0.3,"late":0.1,"missed":0.05,"half_life_days":14}', 0, 1804197600000);
INSERT INTO accounts (id, role, name, phone, login, password_hash, staff_cities, session_epoch, frozen_at, frozen_reason, created_at) VALUES
(1000000000005, 'customer', '测试客户', '', '', '', '[]', 0, 0, '', 1804197600000),
(1000000000007, 'admin', '管理员', '', '', '', '[]', 0, 0, '', 1804197600000),
(1000000000016, 'worker', '甲', '', '', '', '[]', 0, 0, '', 1804197960000),
(1000000000018, 'worker', '乙', '', '', '', '[]', 0, 0, '', 1804197960000);
INSERT INTO providers (city_id, id, account_id, kind, external_id, has_area, lng, lat, radius_km, skills, hours, daily_limit, accepting, rating, certified, expires_at, version, last_job_at, seen_lng, seen_lat, seen_at, complaints, lates, misses, penalised_at, suspended_until_at, created_at, prior_rating, rating_count, rating_stars) VALUES
(1, 1000000000017, 1000000000016, 'worker', '', TRUE, 120.155, 30.274, 0, '[1000000000002]', '[]', 0, TRUE, 4.5, TRUE, 0, 4, 1804197960000, 0, 0, 0, 0, 0, 0, 0, 0, 1804197960000, 4.5, 0, 0),
(1, 1000000000019, 1000000000018, 'worker', '', TRUE, 120.155, 30.274, 0, '[1000000000002]', '[]', 0, TRUE, 4.5, TRUE, 0, 4, 1804197960000, 0, 0, 0, 0, 0, 0, 0, 0, 1804197960000, 4.5, 0, 0);
INSERT INTO calendar (city_id, provider_id, end_at, id, start_at, kind, order_id, job_id, lng, lat) VALUES
(1, 1000000000017, 1804212000000, 1000000000023, 1804204800000, 'job', 2703050001087399014, 1000000000020, 120.155, 30.274),
(1, 1000000000019, 1804226400000, 1000000000035, 1804219200000, 'job', 2703050001378598530, 1000000000033, 120.155, 30.274),
(1, 1000000000019, 1804233600000, 1000000000039, 1804230000000, 'job', 2703050001548496420, 1000000000037, 120.155, 30.274),
(1, 1000000000017, 1804240800000, 1000000000043, 1804237200000, 'job', 2703050001811631476, 1000000000041, 120.155, 30.274);
INSERT INTO orders (city_id, id, external_id, customer_id, address_id, service_id, item_id, category_id, service_name, area, lng, lat, earliest_at, latest_at, minutes, total_fen, discount_fen, payable_fen, terms, waived_fen, paid_fen, refund_owed_fen, refunded_fen, status, alarm, job_id, version, created_at, pay_by_at, ended_at, hidden_at, open_until_at) VALUES
(1, 2703050001087399014, 'XCIS26J6HPF7MGWEMM67JAZAGW', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804204800000, 1804204800000, 120, 10000, 0, 10000, 'in_advance', 2500, 10000, 0, 2500, 'completed', '', 1000000000020, 7, 1804197600000, 1804198500000, 1804212000000, 0, 0),
(1, 2703050001378598530, '', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804219200000, 1804219200000, 120, 10000, 0, 10000, 'after_service', 0, 10000, 0, 0, 'completed', '', 1000000000033, 5, 1804197960000, 1804198860000, 1804226400000, 0, 0),
(1, 2703050001548496420, '', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804230000000, 1804230000000, 60, 5000, 0, 5000, 'after_service', 0, 3000, 0, 0, 'completed', 'owing', 1000000000037, 6, 1804197960000, 1804198860000, 1804233600000, 0, 0),
(1, 2703050001811631476, 'XAJDHHE2C3JD6ERSY7F3GIAWZE', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804237200000, 1804237200000, 60, 5000, 0, 5000, 'in_advance', 5000, 5000, 0, 5000, 'closed', '', 1000000000041, 7, 1804197960000, 1804198860000, 1804240800000, 0, 0);
INSERT INTO order_lines (city_id, order_id, position, kind, name, unit, quantity, unit_price_fen, amount_fen) VALUES
(1, 2703050001087399014, 1, 'service', '日常保洁', 'hour', 2, 5000, 10000),
(1, 2703050001378598530, 1, 'service', '日常保洁', 'hour', 2, 5000, 10000),
(1, 2703050001548496420, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001811631476, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000);
INSERT INTO order_contacts (city_id, order_id, name, phone, detail, notes) VALUES
(1, 2703050001087399014, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001378598530, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001548496420, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001811631476, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', '');
INSERT INTO jobs (city_id, id, order_id, provider_id, status, via, start_at, end_at, pay_fen, cap, speed_kmh, claimed_version, ended_version, claimed_at, started_at, ended_at, bonus_fen) VALUES
(1, 1000000000020, 2703050001087399014, 1000000000017, 'finished', 'desk', 1804204800000, 1804212000000, 8500, 0, 15, 1, 3, 1804197960000, 1804204800000, 1804212000000, 500),
(1, 1000000000033, 2703050001378598530, 1000000000019, 'finished', 'grab', 1804219200000, 1804226400000, 8000, 10, 15, 1, 3, 1804197960000, 1804219200000, 1804226400000, 0),
(1, 1000000000037, 2703050001548496420, 1000000000019, 'finished', 'grab', 1804230000000, 1804233600000, 4000, 10, 15, 2, 4, 1804197960000, 1804230000000, 1804233600000, 0),
(1, 1000000000041, 2703050001811631476, 1000000000017, 'finished', 'grab', 1804237200000, 1804240800000, 4000, 10, 15, 2, 4, 1804197960000, 1804237200000, 1804240800000, 0);
INSERT INTO crews (city_id, job_id, provider_id, member_id) VALUES
(1, 1000000000020, 1000000000017, 0),
(1, 1000000000033, 1000000000019, 0),
(1, 1000000000037, 1000000000019, 0),
(1, 1000000000041, 1000000000017, 0);
INSERT INTO events (city_id, order_id, version, action, actor_role, account_id, cause, note, happened_at, snapshot) VALUES
(1, 2703050001087399014, 1, 'place', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"unpaid","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000}'),
(1, 2703050001087399014, 2, 'pay', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"dispatching","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000,"paid_fen":10000}'),
(1, 2703050001087399014, 3, 'assign', 'admin', 1000000000007, 'desk', '就近', 1804197960000, '{"status":"assigned","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000,"paid_fen":10000,"job":{"id":"1000000000020","provider_id":"1000000000017","status":"scheduled","start_at":1804204800000,"pay_fen":8500}}'),
(1, 2703050001378598530, 1, 'place_settled', 'admin', 1000000000007, '', '', 1804197960000, '{"status":"dispatching","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":120,"payable_fen":10000}'),
(1, 2703050001548496420, 1, 'place_settled', 'admin', 1000000000007, '', '', 1804197960000, '{"status":"dispatching","earliest_at":1804230000000,"latest_at":1804230000000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001811631476, 1, 'place', 'customer', 1000000000005, '', '', 1804197960000, '{"status":"unpaid","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001811631476, 2, 'pay', 'customer', 1000000000005, '', '', 1804197960000, '{"status":"dispatching","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001378598530, 2, 'assign', 'worker', 1000000000018, 'grab', '', 1804197960000, '{"status":"assigned","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":120,"payable_fen":10000,"job":{"id":"1000000000033","provider_id":"1000000000019","status":"scheduled","start_at":1804219200000,"pay_fen":8000}}'),
(1, 2703050001548496420, 2, 'assign', 'worker', 1000000000018, 'grab', '', 1804197960000, '{"status":"assigned","earliest_at":1804230000000,"latest_at":1804230000000,"minutes":60,"payable_fen":5000,"job":{"id":"1000000000037","provider_id":"1000000000019","status":"scheduled","start_at":1804230000000,"pay_fen":4000}}'),
(1, 2703050001811631476, 3, 'assign', 'worker', 1000000000016, 'grab', '', 1804197960000, '{"status":"assigned","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000017","status":"scheduled","start_at":1804237200000,"pay_fen":4000}}'),
(1, 2703050001087399014, 4, 'start', 'worker', 1000000000016, '', '', 1804204800000, '{"status":"in_service","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000,"paid_fen":10000,"job":{"id":"1000000000020","provider_id":"1000000000017","status":"started","start_at":1804204800000,"pay_fen":8500}}'),
(1, 2703050001087399014, 5, 'finish', 'worker', 1000000000016, '', '', 1804212000000, '{"status":"completed","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000,"paid_fen":10000,"job":{"id":"1000000000020","provider_id":"1000000000017","status":"finished","start_at":1804204800000,"pay_fen":8500}}'),
(1, 2703050001378598530, 3, 'start', 'worker', 1000000000018, '', '', 1804219200000, '{"status":"in_service","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":120,"payable_fen":10000,"job":{"id":"1000000000033","provider_id":"1000000000019","status":"started","start_at":1804219200000,"pay_fen":8000}}'),
(1, 2703050001378598530, 4, 'finish', 'worker', 1000000000018, '', '', 1804226400000, '{"status":"completed","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":120,"payable_fen":10000,"job":{"id":"1000000000033","provider_id":"1000000000019","status":"finished","start_at":1804219200000,"pay_fen":8000}}'),
(1, 2703050001378598530, 5, 'receive', 'worker', 1000000000018, 'cash', '', 1804226400000, '{"status":"completed","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":120,"payable_fen":10000,"paid_fen":10000,"job":{"id":"1000000000033","provider_id":"1000000000019","status":"finished","start_at":1804219200000,"pay_fen":8000}}'),
(1, 2703050001548496420, 3, 'start', 'worker', 1000000000018, '', '', 1804230000000, '{"status":"in_service","earliest_at":1804230000000,"latest_at":1804230000000,"minutes":60,"payable_fen":5000,"job":{"id":"1000000000037","provider_id":"1000000000019","status":"started","start_at":1804230000000,"pay_fen":4000}}'),
(1, 2703050001548496420, 4, 'finish', 'worker', 1000000000018, '', '', 1804233600000, '{"status":"completed","earliest_at":1804230000000,"latest_at":1804230000000,"minutes":60,"payable_fen":5000,"job":{"id":"1000000000037","provider_id":"1000000000019","status":"finished","start_at":1804230000000,"pay_fen":4000}}'),
(1, 2703050001548496420, 5, 'receive', 'worker', 1000000000018, 'transfer', '', 1804233600000, '{"status":"completed","earliest_at":1804230000000,"latest_at":1804230000000,"minutes":60,"payable_fen":5000,"paid_fen":3000,"job":{"id":"1000000000037","provider_id":"1000000000019","status":"finished","start_at":1804230000000,"pay_fen":4000}}'),
(1, 2703050001811631476, 4, 'start', 'worker', 1000000000016, '', '', 1804237200000, '{"status":"in_service","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000017","status":"started","start_at":1804237200000,"pay_fen":4000}}'),
(1, 2703050001811631476, 5, 'finish', 'worker', 1000000000016, '', '', 1804240800000, '{"status":"completed","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000017","status":"finished","start_at":1804237200000,"pay_fen":4000}}'),
(1, 2703050001811631476, 6, 'close', 'admin', 1000000000007, 'by_staff', '未完成', 1804240800000, '{"status":"closed","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000,"waived_fen":5000,"paid_fen":5000,"refund_owed_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000017","status":"finished","start_at":1804237200000,"pay_fen":4000}}'),
(1, 2703050001811631476, 7, 'confirm_refund', 'system', 0, '', '', 1804240800000, '{"status":"closed","earliest_at":1804237200000,"latest_at":1804237200000,"minutes":60,"payable_fen":5000,"waived_fen":5000,"paid_fen":5000,"refunded_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000017","status":"finished","start_at":1804237200000,"pay_fen":4000}}'),
(1, 2703050001548496420, 6, 'raise_alarm', 'system', 0, 'owing', '', 1804320000000, '{"status":"completed","alarm":"owing","earliest_at":1804230000000,"latest_at":1804230000000,"minutes":60,"payable_fen":5000,"paid_fen":3000,"job":{"id":"1000000000037","provider_id":"1000000000019","status":"finished","start_at":1804230000000,"pay_fen":4000}}'),
(1, 2703050001087399014, 6, 'waive', 'admin', 1000000000007, '', '迟到', 1804330800000, '{"status":"completed","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000,"waived_fen":2500,"paid_fen":10000,"refund_owed_fen":2500,"job":{"id":"1000000000020","provider_id":"1000000000017","status":"finished","start_at":1804204800000,"pay_fen":8500}}'),
(1, 2703050001087399014, 7, 'confirm_refund', 'system', 0, '', '', 1804330800000, '{"status":"completed","earliest_at":1804204800000,"latest_at":1804204800000,"minutes":120,"payable_fen":10000,"waived_fen":2500,"paid_fen":10000,"refunded_fen":2500,"job":{"id":"1000000000020","provider_id":"1000000000017","status":"finished","start_at":1804204800000,"pay_fen":8500}}');
INSERT INTO decisions (city_id, order_id, id, via, outcome, provider_id, account_id, note, decided_at, since_at, trail, attempts, last_at) VALUES
(1, 2703050001087399014, 1000000000009, 'auto', 'nobody', 0, 0, '', 1804197600000, 1804197600000, '{"mode":"auto","strategy":"score","weights_version":1,"searches":[{"radius_km":3,"considered":0,"dropped":{}},{"radius_km":5,"considered":0,"dropped":{}},{"radius_km":8,"considered":0,"dropped":{}}]}', 3, 1804197960000),
(1, 2703050001087399014, 1000000000024, 'desk', 'assigned', 1000000000017, 1000000000007, '就近', 1804197960000, 1804197600000, '{"mode":"auto","shortlist":[{"provider_id":"1000000000017","trip_km":0,"rating":4.5,"jobs_that_day":0,"last_job_at":1804197960000,"start_at":1804204800000,"score":{"rating":0.18,"skill":0.05,"gap":-0.025}}]}', 1, 1804197960000),
(1, 2703050001378598530, 1000000000036, 'grab', 'assigned', 1000000000019, 0, '', 1804197960000, 1804197960000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000019","trip_km":0,"rating":4.5,"jobs_that_day":0,"last_job_at":1804197960000,"start_at":1804219200000,"score":{"rating":0.18,"skill":0.05,"gap":-0.025}}]}', 1, 1804197960000),
(1, 2703050001548496420, 1000000000040, 'grab', 'assigned', 1000000000019, 0, '', 1804197960000, 1804197960000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000019","trip_km":0,"rating":4.5,"jobs_that_day":1,"last_job_at":1804197960000,"start_at":1804230000000,"score":{"rating":0.18,"skill":0.05,"load":-0.1,"gap":-0.05}}]}', 1, 1804197960000),
(1, 2703050001811631476, 1000000000044, 'grab', 'assigned', 1000000000017, 0, '', 1804197960000, 1804197960000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000017","trip_km":0,"rating":4.5,"jobs_that_day":1,"last_job_at":1804197960000,"start_at":1804237200000,"score":{"rating":0.18,"skill":0.05,"load":-0.1,"gap":-0.35}}]}', 1, 1804197960000);
INSERT INTO dispatch_steps (city_id, order_id, id, kind, account_id, note, detail, happened_at) VALUES
(1, 2703050001087399014, 1000000000008, 'routed', 0, '', '{"route":{"mode":"auto","handover":"assign","timing":"instant","pool_at":1804197600000}}', 1804197600000),
(1, 2703050001087399014, 1000000000010, 'surged', 0, '', '{"bonus_fen":500}', 1804197600000),
(1, 2703050001087399014, 1000000000011, 'went_to_desk', 0, '', '{"desk":"exhausted"}', 1804197780000),
(1, 2703050001087399014, 1000000000014, 'entered_hall', 0, '', '{"bonus_fen":500}', 1804197900000),
(1, 2703050001378598530, 1000000000026, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804219140000}}', 1804197960000),
(1, 2703050001548496420, 1000000000029, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804229940000}}', 1804197960000),
(1, 2703050001811631476, 1000000000032, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804237140000}}', 1804197960000);
INSERT INTO trades (city_id, id, client, reference, description, channel, scene, payer, prompt, holder, amount_fen, refunding_fen, status, channel_number, created_at, expires_at, paid_at) VALUES
(1, 2703050001239422904, 'orders', '2703050001087399014', '日常保洁', 'sandbox', 'qr', '', '{}', '', 10000, 2500, 'paid', 'sandbox-2703050001239422904', 1804197600000, 1804198500000, 1804197600000),
(1, 2703050001584825744, 'orders', '2703050001811631476', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 5000, 'paid', 'sandbox-2703050001584825744', 1804197960000, 1804198860000, 1804197960000),
(1, 2703050001252270661, 'orders', '2703050001378598530', '日常保洁', 'cash', '', '', '{}', '1000000000019', 10000, 0, 'paid', '', 1804226400000, 0, 1804226400000),
(1, 2703050001340087114, 'orders', '2703050001548496420', '日常保洁', 'transfer', '', '', '{}', '1000000000019', 3000, 0, 'paid', '', 1804233600000, 0, 1804233600000);
INSERT INTO refunds (city_id, id, trade_id, reference, amount_fen, status, round, problem, code, channel, created_at, confirmed_at) VALUES
(1, 2703050001077906553, 2703050001584825744, '', 5000, 'confirmed', 1, '', '', 'sandbox', 1804240800000, 1804240800000),
(1, 2703060001474436786, 2703050001239422904, '', 2500, 'confirmed', 1, '', '', 'sandbox', 1804330800000, 1804330800000);
INSERT INTO ledger_lines (city_id, source, position, order_id, account, party, amount_fen, posted_at) VALUES
(1, 'trade:2703050001239422904', 1, 2703050001087399014, 'channel', 'sandbox', 10000, 1804197600000),
(1, 'trade:2703050001239422904', 2, 2703050001087399014, 'prepaid', '', -10000, 1804197600000),
(1, 'trade:2703050001584825744', 1, 2703050001811631476, 'channel', 'sandbox', 5000, 1804197960000),
(1, 'trade:2703050001584825744', 2, 2703050001811631476, 'prepaid', '', -5000, 1804197960000),
(1, 'outcome:2703050001087399014:5', 1, 2703050001087399014, 'prepaid', '', 10000, 1804212000000),
(1, 'outcome:2703050001087399014:5', 2, 2703050001087399014, 'bonus', '', 500, 1804212000000),
(1, 'outcome:2703050001087399014:5', 3, 2703050001087399014, 'provider_payable', '1000000000017', -8500, 1804212000000),
(1, 'outcome:2703050001087399014:5', 4, 2703050001087399014, 'revenue', '', -2000, 1804212000000),
(1, 'outcome:2703050001378598530:4', 1, 2703050001378598530, 'receivable', '', 10000, 1804226400000),
(1, 'outcome:2703050001378598530:4', 2, 2703050001378598530, 'provider_payable', '1000000000019', -8000, 1804226400000),
(1, 'outcome:2703050001378598530:4', 3, 2703050001378598530, 'revenue', '', -2000, 1804226400000),
(1, 'trade:2703050001252270661', 1, 2703050001378598530, 'cash_held', '1000000000019', 10000, 1804226400000),
(1, 'trade:2703050001252270661', 2, 2703050001378598530, 'prepaid', '', -10000, 1804226400000),
(1, 'outcome:2703050001378598530:5', 1, 2703050001378598530, 'prepaid', '', 10000, 1804226400000),
(1, 'outcome:2703050001378598530:5', 2, 2703050001378598530, 'receivable', '', -10000, 1804226400000),
(1, 'outcome:2703050001548496420:4', 1, 2703050001548496420, 'receivable', '', 5000, 1804233600000),
(1, 'outcome:2703050001548496420:4', 2, 2703050001548496420, 'provider_payable', '1000000000019', -4000, 1804233600000),
(1, 'outcome:2703050001548496420:4', 3, 2703050001548496420, 'revenue', '', -1000, 1804233600000),
(1, 'trade:2703050001340087114', 1, 2703050001548496420, 'cash_held', '1000000000019', 3000, 1804233600000),
(1, 'trade:2703050001340087114', 2, 2703050001548496420, 'prepaid', '', -3000, 1804233600000),
(1, 'outcome:2703050001548496420:5', 1, 2703050001548496420, 'prepaid', '', 3000, 1804233600000),
(1, 'outcome:2703050001548496420:5', 2, 2703050001548496420, 'receivable', '', -3000, 1804233600000),
(1, 'outcome:2703050001811631476:5', 1, 2703050001811631476, 'prepaid', '', 5000, 1804240800000),
(1, 'outcome:2703050001811631476:5', 2, 2703050001811631476, 'provider_payable', '1000000000017', -4000, 1804240800000),
(1, 'outcome:2703050001811631476:5', 3, 2703050001811631476, 'revenue', '', -1000, 1804240800000),
(1, 'refund_owed:2703050001077906553', 1, 2703050001811631476, 'prepaid', '', 5000, 1804240800000),
(1, 'refund_owed:2703050001077906553', 2, 2703050001811631476, 'refund_owed', '', -5000, 1804240800000),
(1, 'outcome:2703050001811631476:6', 1, 2703050001811631476, 'prepaid', '', -5000, 1804240800000),
(1, 'outcome:2703050001811631476:6', 2, 2703050001811631476, 'provider_payable', '1000000000017', 4000, 1804240800000),
(1, 'outcome:2703050001811631476:6', 3, 2703050001811631476, 'revenue', '', 1000, 1804240800000),
(1, 'refund:2703050001077906553', 1, 2703050001811631476, 'refund_owed', '', 5000, 1804240800000),
(1, 'refund:2703050001077906553', 2, 2703050001811631476, 'channel', 'sandbox', -5000, 1804240800000),
(1, 'refund_owed:2703060001474436786', 1, 2703050001087399014, 'prepaid', '', 2500, 1804330800000),
(1, 'refund_owed:2703060001474436786', 2, 2703050001087399014, 'refund_owed', '', -2500, 1804330800000),
(1, 'outcome:2703050001087399014:6', 1, 2703050001087399014, 'prepaid', '', -2500, 1804330800000),
(1, 'outcome:2703050001087399014:6', 2, 2703050001087399014, 'bonus', '', -125, 1804330800000),
(1, 'outcome:2703050001087399014:6', 3, 2703050001087399014, 'provider_payable', '1000000000017', 2125, 1804330800000),
(1, 'outcome:2703050001087399014:6', 4, 2703050001087399014, 'revenue', '', 500, 1804330800000),
(1, 'refund:2703060001474436786', 1, 2703050001087399014, 'refund_owed', '', 2500, 1804330800000),
(1, 'refund:2703060001474436786', 2, 2703050001087399014, 'channel', 'sandbox', -2500, 1804330800000);
INSERT INTO addresses (id, account_id, city_id, name, phone, area, detail, lng, lat, preference, created_at) VALUES
(1000000000006, 1000000000005, 1, '测试客户', '13800000000', '西湖区', '文三路 8 号 3 幢 502 室', 120.155, 30.274, 0, 1804197600000);
