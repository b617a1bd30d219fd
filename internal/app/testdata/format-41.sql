-- A generated installation with a job, and a WeChat user who was bound on a link's phone, as format 41 stored it. Its keys are left out. Never edit it.
INSERT INTO installation (name, value) VALUES
('identity', '{"id":"Q3INVEOIMLI4ICT24T7ALNJW2I","purpose":"demo"}');
DELETE FROM runs;
INSERT INTO runs (last) VALUES
(1);
INSERT INTO tasks (city_id, kind, subject, lane, due_at, attempts, lease, leased_until_at, failed_at, last_error) VALUES
(1, 'order.deadline', 2703050001914335329, 'deadline', 1804212900000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001914335329, 'deadline', 1804210200000, 0, 0, 0, 0, '');
DELETE FROM catalog_lock;
INSERT INTO catalog_lock (id, last_city) VALUES
(1, 1);
INSERT INTO cities (id, name, name_key, adcode, zone, lng, lat, status, settings) VALUES
(1, '杭州', '杭州', '', 'Asia/Shanghai', 120.155, 30.274, 'enabled', '{"mode":"grab","handover":"assign","strategy":"score","pool_lead_minutes":120,"retry_minutes":3,"radius_steps_km":[3,5,8],"worker_cap":10,"agency_cap":100,"speed_kmh":15,"grid_minutes":30,"lead_minutes":60,"horizon_days":30,"pay_within_minutes":15,"pay_after_service":"off","max_unpaid_orders":3,"early_start_minutes":120,"provider_share_percent":80,"late_cancel_minutes":120,"late_cancel_fen":0,"close_within_days":15,"weights":{"rating":0.2,"skill":0.05,"usual":0.2,"distance":0.1,"load":0.05,"gap":0.05,"complaint":0.3,"late":0.1,"missed":0.05,"half_life_days":14},"weights_version":1,"instant_minutes":120,"audience_size":1000,"hall_after_minutes":5,"hall_bonus_fen":500,"surge_step_fen":500,"bonus_cap_fen":2000,"offer_seconds":60,"position_minutes":15,"urgent_minutes":30,"freeze_after_penalties":5,"freeze_minutes":120,"manual_alarm_percent":20,"beyond_capacity":true,"cut_off_minutes":120,"free_give_backs":2,"nobody_home_minutes":15,"nobody_home_fen":3000,"parts_share_percent":100,"first_reminder_minutes":0,"last_reminder_minutes":0,"office_phone":""}');
INSERT INTO categories (id, name, name_key, status) VALUES
(1000000000001, '日常保洁', '日常保洁', 'enabled');
INSERT INTO items (id, category_id, name, name_key, unit, unit_minutes, min_quantity, price_fen, description, pictures, status, crew_size, call_out) VALUES
(1000000000002, 1000000000001, '日常保洁', '日常保洁', 'hour', 60, 1, 5000, '', '[]', 'enabled', 1, FALSE);
INSERT INTO services (id, city_id, item_id, price_fen, featured, surcharges, status) VALUES
(1000000000003, 1, 1000000000002, 5000, FALSE, '[]', 'enabled');
INSERT INTO weight_versions (city_id, version, weights, account_id, created_at) VALUES
(1, 1, '{"rating":0.2,"skill":0.05,"usual":0.2,"distance":0.1,"load":0.05,"gap":0.05,"complaint":0.3,"late":0.1,"missed":0.05,"half_life_days":14}', 0, 1804197600000);
INSERT INTO accounts (id, role, name, phone, login, password_hash, staff_cities, session_epoch, frozen_at, frozen_reason, created_at, deleted_at, session_until_at) VALUES
(1000000000004, 'customer', '测试客户', '', '', '', '[]', 0, 0, '', 1804197600000, 0, 0),
(1000000000006, 'worker', '甲', '', '', '', '[]', 0, 0, '', 1804197600000, 0, 0),
(1000000000008, 'admin', '管理员', '', '', '', '[]', 0, 0, '', 1804197600000, 0, 0);
INSERT INTO providers (city_id, id, account_id, kind, external_id, has_area, lng, lat, radius_km, skills, hours, daily_limit, accepting, rating, certified, expires_at, version, last_job_at, seen_lng, seen_lat, seen_at, complaints, lates, misses, penalised_at, suspended_until_at, created_at, prior_rating, rating_count, rating_stars, rate) VALUES
(1, 1000000000007, 1000000000006, 'worker', '', TRUE, 120.155, 30.274, 0.0, '[1000000000002]', '[]', 0, TRUE, 4.5, TRUE, 0, 1, 1804197600000, 0.0, 0.0, 0, 0.0, 0.0, 0.0, 0, 0, 1804197600000, 4.5, 0, 0, '');
INSERT INTO calendar (city_id, provider_id, end_at, id, start_at, kind, order_id, job_id, lng, lat, hands, terms) VALUES
(1, 1000000000007, 1804219200000, 1000000000012, 1804212000000, 'job', 2703050001914335329, 1000000000010, 120.16541332730147, 30.274, 1, '');
INSERT INTO orders (city_id, id, external_id, customer_id, address_id, service_id, item_id, category_id, service_name, area, lng, lat, earliest_at, latest_at, minutes, total_fen, discount_fen, payable_fen, terms, waived_fen, paid_fen, refund_owed_fen, refunded_fen, status, alarm, job_id, version, created_at, pay_by_at, ended_at, hidden_at, open_until_at, crew_size, call_out, wanted_id, series_id, pack_id, drawn_fen, added_fen, follow_up, follows_id, allowance_fen, reminded_at, accuracy, source, voucher, source_fee_fen) VALUES
(1, 2703050001914335329, 'RGGWI753ESKPS4L2R36XHVCR25', 1000000000004, 1000000000005, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.16541332730147, 30.274, 1804212000000, 1804212000000, 120, 10000, 0, 10000, 'in_advance', 0, 10000, 0, 0, 'assigned', '', 1000000000010, 3, 1804197600000, 1804198500000, 0, 0, 0, 1, FALSE, 0, 0, 0, 0, 0, '', 0, 0, 0, '', '', '', 0);
INSERT INTO order_lines (city_id, order_id, position, kind, name, unit, quantity, unit_price_fen, amount_fen) VALUES
(1, 2703050001914335329, 1, 'service', '日常保洁', 'hour', 2, 5000, 10000);
INSERT INTO order_contacts (city_id, order_id, name, phone, detail, notes) VALUES
(1, 2703050001914335329, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', '');
INSERT INTO jobs (city_id, id, order_id, provider_id, status, via, start_at, end_at, pay_fen, cap, speed_kmh, claimed_version, ended_version, claimed_at, started_at, ended_at, bonus_fen, regular, replanned_at, end_cause, wage, extras_fen) VALUES
(1, 1000000000010, 2703050001914335329, 1000000000007, 'scheduled', 'grab', 1804212000000, 1804219200000, 8000, 10, 15.0, 1, 0, 1804197600000, 0, 0, 0, FALSE, 0, '', '{"basis":"share","percent":80,"parts_percent":100}', 0);
INSERT INTO crews (city_id, job_id, provider_id, member_id, pay_fen, assists, wage, extras_fen) VALUES
(1, 1000000000010, 1000000000007, 0, 0, FALSE, '', 0);
INSERT INTO events (city_id, order_id, version, action, actor_role, account_id, cause, note, happened_at, snapshot) VALUES
(1, 2703050001914335329, 1, 'place', 'customer', 1000000000004, '', '', 1804197600000, '{"status":"unpaid","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":120,"payable_fen":10000}'),
(1, 2703050001914335329, 2, 'pay', 'customer', 1000000000004, '', '', 1804197600000, '{"status":"dispatching","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":120,"payable_fen":10000,"paid_fen":10000}'),
(1, 2703050001914335329, 3, 'assign', 'worker', 1000000000006, 'grab', '', 1804197600000, '{"status":"assigned","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":120,"payable_fen":10000,"paid_fen":10000,"job":{"id":"1000000000010","provider_id":"1000000000007","status":"scheduled","start_at":1804212000000,"pay_fen":8000}}');
INSERT INTO decisions (city_id, order_id, id, via, outcome, provider_id, account_id, note, decided_at, since_at, trail, attempts, last_at) VALUES
(1, 2703050001914335329, 1000000000013, 'grab', 'assigned', 1000000000007, 0, '', 1804197600000, 1804197600000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000007","trip_km":1,"rating":4.5,"jobs_that_day":0,"last_job_at":1804197600000,"start_at":1804212000000,"score":{"rating":0.18,"skill":0.05,"distance":-0.1,"gap":-0.025}}]}', 1, 1804197600000);
INSERT INTO dispatch_steps (city_id, order_id, id, kind, account_id, note, detail, happened_at) VALUES
(1, 2703050001914335329, 1000000000009, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804204800000}}', 1804197600000);
INSERT INTO trades (city_id, id, client, reference, description, channel, scene, payer, prompt, holder, amount_fen, refunding_fen, status, channel_number, created_at, expires_at, paid_at) VALUES
(1, 2703050001307832174, 'orders', '2703050001914335329', '日常保洁', 'sandbox', 'qr', '', '{}', '', 10000, 0, 'paid', 'sandbox-2703050001307832174', 1804197600000, 1804198500000, 1804197600000);
INSERT INTO ledger_lines (city_id, source, position, order_id, account, party, amount_fen, posted_at) VALUES
(1, 'trade:2703050001307832174', 1, 2703050001914335329, 'channel', 'sandbox', 10000, 1804197600000),
(1, 'trade:2703050001307832174', 2, 2703050001914335329, 'prepaid', '', -10000, 1804197600000);
INSERT INTO journal (id, happened_at, account_id, actor_role, action, city_id, subject, person_id, detail) VALUES
(1000000000015, 1804197600000, 1000000000008, 'admin', 'account.issue_link', 1, 1000000000004, 1000000000004, 'days=7'),
(1000000000016, 1804197600000, 1000000000004, 'customer', 'account.use_link', 1, 1000000000004, 1000000000004, '');
INSERT INTO addresses (id, account_id, city_id, name, phone, area, detail, lng, lat, preference, created_at, accuracy, looked_up_at) VALUES
(1000000000005, 1000000000004, 1, '测试客户', '13800000000', '西湖区', '文三路 8 号 3 幢 502 室', 120.16541332730147, 30.274, 0, 1804197600000, '', 0);
INSERT INTO messages (city_id, id, hearer, owner, kind, account_id, order_id, service_name, start_at, amount_fen, created_at) VALUES
(1, 1000000000011, 'customer', 1000000000004, 'assigned', 1000000000006, 2703050001914335329, '日常保洁', 1804212000000, 8000, 1804197600000);
INSERT INTO sign_in_links (id, account_id, digest, issuer_id, created_at, expires_at, revoked_at, used_at, seen_at, taker, system, in_wechat) VALUES
(1000000000014, 1000000000004, 'dadf7a2240a5dd3ba343ccc93cb01a1897f2ce65bad553aadbd285d29f946dad', 1000000000008, 1804197600000, 1819749600000, 0, 1804197600000, 1804197600000, 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855', '', TRUE);
INSERT INTO wechat_users (app_id, open_id, account_id, role, link_id) VALUES
('wx00000000000000b2', 'open41', 1000000000004, 'customer', 1000000000014);
