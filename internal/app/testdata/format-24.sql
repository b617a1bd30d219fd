-- A generated installation with an order in every state, as format 24 stored it. Its keys are left out. Never edit it.
INSERT INTO installation (name, value) VALUES
('identity', '{"id":"GK7FB77J4R667YSXL5VYOIMEFN","purpose":"demo"}');
DELETE FROM runs;
INSERT INTO runs (last) VALUES
(1);
INSERT INTO tasks (city_id, kind, subject, lane, due_at, attempts, lease, leased_until_at, failed_at, last_error) VALUES
(1, 'dispatch.timer', 2703050001196150846, 'deadline', 1804210200000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001709536900, 'deadline', 1804212900000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001709536900, 'deadline', 1804206600000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001451302769, 'deadline', 1804220100000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001451302769, 'deadline', 1804217400000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001747170529, 'deadline', 1804225500000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001747170529, 'deadline', 1804222800000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001588154063, 'deadline', 1804234500000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001588154063, 'deadline', 1804231800000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001232728583, 'deadline', 1804220100000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001232728583, 'deadline', 1804217400000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001903187074, 'deadline', 1804220100000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001903187074, 'deadline', 1804217400000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001944224065, 'deadline', 1804248000000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001944224065, 'deadline', 1804246200000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001256596898, 'deadline', 1804241700000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001256596898, 'deadline', 1804204860000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001264629850, 'deadline', 1804240800000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001264629850, 'deadline', 1804204860000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001010932954, 'deadline', 1804205700000, 0, 0, 0, 0, ''),
(1, 'dispatch.timer', 2703050001158966375, 'deadline', 1804246200000, 0, 0, 0, 0, ''),
(1, 'payment.refund', 2703050001855357672, 'effect', 1804204860000, 0, 0, 0, 0, ''),
(1, 'order.deadline', 2703050001378945754, 'deadline', 1804205700000, 0, 0, 0, 0, '');
DELETE FROM catalog_lock;
INSERT INTO catalog_lock (id, last_city) VALUES
(1, 1);
INSERT INTO cities (id, name, name_key, adcode, zone, lng, lat, status, settings) VALUES
(1, '杭州', '杭州', '', 'Asia/Shanghai', 120.155, 30.274, 'enabled', '{"mode":"grab","handover":"assign","strategy":"score","pool_lead_minutes":1,"retry_minutes":3,"radius_steps_km":[3,5,8],"worker_cap":3,"agency_cap":100,"speed_kmh":15,"grid_minutes":30,"lead_minutes":60,"horizon_days":30,"pay_within_minutes":15,"early_start_minutes":120,"provider_share_percent":80,"late_cancel_minutes":120,"late_cancel_fen":0,"close_within_days":15,"weights":{"rating":0.2,"skill":0.05,"usual":0.2,"distance":0.1,"load":0.05,"gap":0.05,"complaint":0.3,"late":0.1,"missed":0.05,"half_life_days":14},"weights_version":1,"instant_minutes":120,"audience_size":1000,"hall_after_minutes":5,"hall_bonus_fen":500,"surge_step_fen":500,"bonus_cap_fen":2000,"offer_seconds":60,"position_minutes":15,"urgent_minutes":30,"freeze_after_penalties":5,"freeze_minutes":120,"manual_alarm_percent":20}');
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
(1000000000007, 'customer', '测试客户', '', '', '', '[]', 0, 0, '', 1804197600000),
(1000000000009, 'worker', '甲', '', '', '', '[]', 0, 0, '', 1804197600000),
(1000000000011, 'worker', '乙', '', '', '', '[]', 0, 0, '', 1804197600000),
(1000000000013, 'agency', '丙', '', '', '', '[]', 0, 0, '', 1804197600000);
INSERT INTO providers (city_id, id, account_id, kind, external_id, has_area, lng, lat, radius_km, skills, hours, daily_limit, accepting, rating, certified, expires_at, version, last_job_at, seen_lng, seen_lat, seen_at, complaints, lates, misses, penalised_at, suspended_until_at, created_at, prior_rating, rating_count, rating_stars) VALUES
(1, 1000000000010, 1000000000009, 'worker', '', TRUE, 120.155, 30.274, 0.0, '[1000000000002]', '[]', 0, TRUE, 4.5, TRUE, 0, 8, 1804204800000, 0.0, 0.0, 0, 0.0, 0.0, 0.0, 0, 0, 1804197600000, 4.5, 0, 0),
(1, 1000000000012, 1000000000011, 'worker', '', TRUE, 120.155, 30.274, 0.0, '[1000000000002]', '[]', 0, TRUE, 4.5, TRUE, 0, 1, 1804197600000, 0.0, 0.0, 0, 0.0, 0.0, 0.0, 0, 0, 1804197600000, 4.5, 0, 0),
(1, 1000000000014, 1000000000013, 'agency', '', TRUE, 120.155, 30.274, 0.0, '[1000000000002]', '[]', 0, TRUE, 4.5, TRUE, 0, 6, 1804204800000, 0.0, 0.0, 0, 0.0, 0.0, 0.0, 0, 0, 1804197600000, 4.5, 0, 0);
INSERT INTO members (city_id, id, provider_id, name, phone, removed_at) VALUES
(1, 1000000000015, 1000000000014, '测试员工', '', 0);
INSERT INTO calendar (city_id, provider_id, end_at, id, start_at, kind, order_id, job_id, lng, lat) VALUES
(1, 1000000000012, 1804204800000, 1000000000019, 1804201200000, 'job', 2703050001549332918, 1000000000017, 120.155, 30.274),
(1, 1000000000010, 1804204800000, 1000000000024, 1804201200000, 'job', 2703050001077629956, 1000000000022, 120.155, 30.274),
(1, 1000000000010, 1804212000000, 1000000000043, 1804208400000, 'job', 2703050001709536900, 1000000000041, 120.155, 30.274),
(1, 1000000000010, 1804222800000, 1000000000049, 1804219200000, 'job', 2703050001451302769, 1000000000047, 120.155, 30.274),
(1, 1000000000010, 1804228200000, 1000000000054, 1804224600000, 'job', 2703050001747170529, 1000000000052, 120.20706663650732, 30.274),
(1, 1000000000010, 1804237200000, 1000000000060, 1804233600000, 'job', 2703050001588154063, 1000000000057, 120.20706663650732, 30.274),
(1, 1000000000014, 1804222800000, 1000000000066, 1804219200000, 'job', 2703050001232728583, 1000000000064, 120.155, 30.274),
(1, 1000000000014, 1804222800000, 1000000000071, 1804219200000, 'job', 2703050001903187074, 1000000000069, 120.20706663650732, 30.274),
(1, 1000000000014, 1804244400000, 1000000000085, 1804240800000, 'job', 2703050001256596898, 1000000000083, 120.155, 30.274);
INSERT INTO orders (city_id, id, external_id, customer_id, address_id, service_id, item_id, category_id, service_name, area, lng, lat, earliest_at, latest_at, minutes, total_fen, discount_fen, payable_fen, terms, waived_fen, paid_fen, refund_owed_fen, refunded_fen, status, alarm, job_id, version, created_at, pay_by_at, ended_at, hidden_at, open_until_at) VALUES
(1, 2703050001736051782, 'H5CNB6L7WBDOETN3JZT7X7SXW4', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804219200000, 1804219200000, 60, 5000, 0, 5000, 'in_advance', 5000, 0, 0, 0, 'cancelled', '', 0, 2, 1804197600000, 1804198500000, 1804198500000, 0, 0),
(1, 2703050001549332918, 'EZS3BV4RBGBXMQ63LUZYAKSR62', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804201200000, 1804201200000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', 'not_started', 1000000000017, 4, 1804197600000, 1804198500000, 0, 0, 0),
(1, 2703050001077629956, 'XOWU7P7TXFK745WFMQSQKGJZL5', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804201200000, 1804201200000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'completed', '', 1000000000022, 5, 1804197600000, 1804198500000, 1804204800000, 0, 0),
(1, 2703050001196150846, '543B2FFGNADINLLHXEEOISJBT6', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804212000000, 1804212000000, 60, 5000, 0, 5000, 'in_advance', 5000, 5000, 0, 5000, 'closed', '', 0, 5, 1804204800000, 1804205700000, 1804204800000, 0, 0),
(1, 2703050001709536900, 'KJWTFQLLDS6YTDEALUYX25HWBO', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804208400000, 1804208400000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'in_service', '', 1000000000041, 4, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001451302769, 'UR27L5RPQLBPRNAV4X2Y7IXNB3', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804219200000, 1804219200000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', '', 1000000000047, 3, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001747170529, 'NR3JQUVUKV4SWFXXWPQCDPFKTL', 1000000000007, 1000000000008, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.20706663650732, 30.274, 1804224600000, 1804224600000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', '', 1000000000052, 3, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001588154063, '4FJ72HAX424V7M4ISP52CIPOCX', 1000000000007, 1000000000008, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.20706663650732, 30.274, 1804233600000, 1804233600000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', '', 1000000000057, 3, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001232728583, 'PCGSZEENAFTEYJZTASZQY45VC5', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804219200000, 1804219200000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', '', 1000000000064, 3, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001903187074, 'TOIKZYOKKP65JBZ4FHCWPOJQVR', 1000000000007, 1000000000008, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.20706663650732, 30.274, 1804219200000, 1804219200000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', '', 1000000000069, 4, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001944224065, '5US6HIVGUH23ECFUAQD3GCRPIL', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804248000000, 1804248000000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'dispatching', '', 0, 2, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001256596898, 'JGUAPSE6O4ZN4HK5N4DX5KOYV7', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804240800000, 1804240800000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'assigned', '', 1000000000083, 3, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001264629850, 'S5R76NKIFLW2CF6VQXLSUQ72KS', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804240800000, 1804240800000, 60, 5000, 0, 5000, 'in_advance', 0, 5000, 0, 0, 'dispatching', '', 0, 2, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001010932954, 'MY47NHHLVXSILFDKMJJHWVBJJS', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804248000000, 1804248000000, 60, 5000, 0, 5000, 'in_advance', 0, 0, 0, 0, 'unpaid', '', 0, 1, 1804204800000, 1804205700000, 0, 0, 0),
(1, 2703050001158966375, '3W2OLS4GCDKE66QJHGZS2QLVJH', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804248000000, 1804248000000, 60, 5000, 0, 5000, 'in_advance', 5000, 5000, 5000, 0, 'closed', '', 0, 3, 1804204800000, 1804205700000, 1804204800000, 0, 0),
(1, 2703050001746514549, '3DTG4KT5LHKAHN2T54PNLKJHAF', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804251600000, 1804251600000, 60, 5000, 1000, 4000, 'in_advance', 4000, 0, 0, 0, 'cancelled', '', 0, 2, 1804204800000, 1804205700000, 1804204800000, 0, 0),
(1, 2703050001378945754, '7IX4DGUTR2HIT7RV5JUVVJIBDK', 1000000000005, 1000000000006, 1000000000003, 1000000000002, 1000000000001, '日常保洁', '西湖区', 120.155, 30.274, 1804251600000, 1804251600000, 60, 5000, 1000, 4000, 'in_advance', 0, 0, 0, 0, 'unpaid', '', 0, 1, 1804204800000, 1804205700000, 0, 0, 0);
INSERT INTO order_lines (city_id, order_id, position, kind, name, unit, quantity, unit_price_fen, amount_fen) VALUES
(1, 2703050001736051782, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001549332918, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001077629956, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001196150846, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001709536900, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001451302769, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001747170529, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001588154063, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001232728583, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001903187074, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001944224065, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001256596898, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001264629850, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001010932954, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001158966375, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001746514549, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000),
(1, 2703050001378945754, 1, 'service', '日常保洁', 'hour', 1, 5000, 5000);
INSERT INTO order_contacts (city_id, order_id, name, phone, detail, notes) VALUES
(1, 2703050001736051782, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001549332918, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001077629956, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001196150846, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001709536900, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001451302769, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001747170529, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001588154063, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001232728583, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001903187074, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001944224065, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001256596898, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001264629850, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001010932954, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001158966375, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001746514549, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', ''),
(1, 2703050001378945754, '测试客户', '13800000000', '文三路 8 号 3 幢 502 室', '');
INSERT INTO jobs (city_id, id, order_id, provider_id, status, via, start_at, end_at, pay_fen, cap, speed_kmh, claimed_version, ended_version, claimed_at, started_at, ended_at, bonus_fen) VALUES
(1, 1000000000017, 2703050001549332918, 1000000000012, 'scheduled', 'grab', 1804201200000, 1804204800000, 4000, 3, 15.0, 1, 0, 1804197600000, 0, 0, 0),
(1, 1000000000022, 2703050001077629956, 1000000000010, 'finished', 'grab', 1804201200000, 1804204800000, 4000, 3, 15.0, 1, 2, 1804197600000, 1804201200000, 1804204800000, 0),
(1, 1000000000035, 2703050001196150846, 1000000000010, 'cancelled', 'grab', 1804212000000, 1804215600000, 4000, 3, 15.0, 3, 4, 1804204800000, 0, 1804204800000, 0),
(1, 1000000000041, 2703050001709536900, 1000000000010, 'started', 'grab', 1804208400000, 1804212000000, 4000, 3, 15.0, 5, 0, 1804204800000, 1804204800000, 0, 0),
(1, 1000000000047, 2703050001451302769, 1000000000010, 'scheduled', 'grab', 1804219200000, 1804222800000, 4000, 3, 15.0, 6, 0, 1804204800000, 0, 0, 0),
(1, 1000000000052, 2703050001747170529, 1000000000010, 'scheduled', 'grab', 1804224600000, 1804228200000, 4000, 3, 15.0, 7, 0, 1804204800000, 0, 0, 0),
(1, 1000000000057, 2703050001588154063, 1000000000010, 'scheduled', 'desk', 1804233600000, 1804237200000, 4000, 0, 15.0, 8, 0, 1804204800000, 0, 0, 0),
(1, 1000000000064, 2703050001232728583, 1000000000014, 'unstaffed', 'grab', 1804219200000, 1804222800000, 4000, 100, 15.0, 1, 0, 1804204800000, 0, 0, 0),
(1, 1000000000069, 2703050001903187074, 1000000000014, 'scheduled', 'grab', 1804219200000, 1804222800000, 4000, 100, 15.0, 2, 0, 1804204800000, 0, 0, 0),
(1, 1000000000083, 2703050001256596898, 1000000000014, 'unstaffed', 'desk', 1804240800000, 1804244400000, 4000, 0, 15.0, 5, 0, 1804204800000, 0, 0, 0);
INSERT INTO crews (city_id, job_id, provider_id, member_id) VALUES
(1, 1000000000017, 1000000000012, 0),
(1, 1000000000022, 1000000000010, 0),
(1, 1000000000035, 1000000000010, 0),
(1, 1000000000041, 1000000000010, 0),
(1, 1000000000047, 1000000000010, 0),
(1, 1000000000052, 1000000000010, 0),
(1, 1000000000057, 1000000000010, 0),
(1, 1000000000069, 1000000000014, 1000000000015);
INSERT INTO events (city_id, order_id, version, action, actor_role, account_id, cause, note, happened_at, snapshot) VALUES
(1, 2703050001736051782, 1, 'place', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"unpaid","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001549332918, 1, 'place', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"unpaid","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001549332918, 2, 'pay', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"dispatching","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001549332918, 3, 'assign', 'worker', 1000000000011, 'grab', '', 1804197600000, '{"status":"assigned","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000017","provider_id":"1000000000012","status":"scheduled","start_at":1804201200000,"pay_fen":4000}}'),
(1, 2703050001077629956, 1, 'place', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"unpaid","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001077629956, 2, 'pay', 'customer', 1000000000005, '', '', 1804197600000, '{"status":"dispatching","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001077629956, 3, 'assign', 'worker', 1000000000009, 'grab', '', 1804197600000, '{"status":"assigned","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000022","provider_id":"1000000000010","status":"scheduled","start_at":1804201200000,"pay_fen":4000}}'),
(1, 2703050001736051782, 2, 'cancel', 'system', 0, 'payment_timeout', '', 1804198500000, '{"status":"cancelled","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"waived_fen":5000}'),
(1, 2703050001077629956, 4, 'start', 'worker', 1000000000009, '', '', 1804201200000, '{"status":"in_service","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000022","provider_id":"1000000000010","status":"started","start_at":1804201200000,"pay_fen":4000}}'),
(1, 2703050001549332918, 4, 'raise_alarm', 'system', 0, 'not_started', '', 1804202100000, '{"status":"assigned","alarm":"not_started","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000017","provider_id":"1000000000012","status":"scheduled","start_at":1804201200000,"pay_fen":4000}}'),
(1, 2703050001077629956, 5, 'finish', 'worker', 1000000000009, '', '', 1804204800000, '{"status":"completed","earliest_at":1804201200000,"latest_at":1804201200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000022","provider_id":"1000000000010","status":"finished","start_at":1804201200000,"pay_fen":4000}}'),
(1, 2703050001196150846, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001196150846, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001196150846, 3, 'assign', 'worker', 1000000000009, 'grab', '', 1804204800000, '{"status":"assigned","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000035","provider_id":"1000000000010","status":"scheduled","start_at":1804212000000,"pay_fen":4000}}'),
(1, 2703050001196150846, 4, 'close', 'customer', 1000000000005, 'requested', '', 1804204800000, '{"status":"closed","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":60,"payable_fen":5000,"waived_fen":5000,"paid_fen":5000,"refund_owed_fen":5000,"job":{"id":"1000000000035","provider_id":"1000000000010","status":"cancelled","start_at":1804212000000,"pay_fen":4000}}'),
(1, 2703050001709536900, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804208400000,"latest_at":1804208400000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001709536900, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804208400000,"latest_at":1804208400000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001709536900, 3, 'assign', 'worker', 1000000000009, 'grab', '', 1804204800000, '{"status":"assigned","earliest_at":1804208400000,"latest_at":1804208400000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000010","status":"scheduled","start_at":1804208400000,"pay_fen":4000}}'),
(1, 2703050001709536900, 4, 'start', 'worker', 1000000000009, '', '', 1804204800000, '{"status":"in_service","earliest_at":1804208400000,"latest_at":1804208400000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000041","provider_id":"1000000000010","status":"started","start_at":1804208400000,"pay_fen":4000}}'),
(1, 2703050001451302769, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001451302769, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001451302769, 3, 'assign', 'worker', 1000000000009, 'grab', '', 1804204800000, '{"status":"assigned","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000047","provider_id":"1000000000010","status":"scheduled","start_at":1804219200000,"pay_fen":4000}}'),
(1, 2703050001747170529, 1, 'place', 'customer', 1000000000007, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804224600000,"latest_at":1804224600000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001747170529, 2, 'pay', 'customer', 1000000000007, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804224600000,"latest_at":1804224600000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001747170529, 3, 'assign', 'worker', 1000000000009, 'grab', '', 1804204800000, '{"status":"assigned","earliest_at":1804224600000,"latest_at":1804224600000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000052","provider_id":"1000000000010","status":"scheduled","start_at":1804224600000,"pay_fen":4000}}'),
(1, 2703050001588154063, 1, 'place', 'customer', 1000000000007, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804233600000,"latest_at":1804233600000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001588154063, 2, 'pay', 'customer', 1000000000007, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804233600000,"latest_at":1804233600000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001588154063, 3, 'assign', 'system', 0, 'desk', 'past the cap', 1804204800000, '{"status":"assigned","earliest_at":1804233600000,"latest_at":1804233600000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000057","provider_id":"1000000000010","status":"scheduled","start_at":1804233600000,"pay_fen":4000}}'),
(1, 2703050001232728583, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001232728583, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001232728583, 3, 'assign_agency', 'agency', 1000000000013, 'grab', '', 1804204800000, '{"status":"assigned","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000064","provider_id":"1000000000014","status":"unstaffed","start_at":1804219200000,"pay_fen":4000}}'),
(1, 2703050001903187074, 1, 'place', 'customer', 1000000000007, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001903187074, 2, 'pay', 'customer', 1000000000007, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001903187074, 3, 'assign_agency', 'agency', 1000000000013, 'grab', '', 1804204800000, '{"status":"assigned","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000069","provider_id":"1000000000014","status":"unstaffed","start_at":1804219200000,"pay_fen":4000}}'),
(1, 2703050001903187074, 4, 'staff', 'agency', 1000000000013, '', '', 1804204800000, '{"status":"assigned","earliest_at":1804219200000,"latest_at":1804219200000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000069","provider_id":"1000000000014","status":"scheduled","start_at":1804219200000,"pay_fen":4000}}'),
(1, 2703050001944224065, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804248000000,"latest_at":1804248000000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001944224065, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804248000000,"latest_at":1804248000000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001256596898, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804240800000,"latest_at":1804240800000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001256596898, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804240800000,"latest_at":1804240800000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001196150846, 5, 'confirm_refund', 'system', 0, '', '', 1804204800000, '{"status":"closed","earliest_at":1804212000000,"latest_at":1804212000000,"minutes":60,"payable_fen":5000,"waived_fen":5000,"paid_fen":5000,"refunded_fen":5000}'),
(1, 2703050001256596898, 3, 'assign_agency', 'agency', 1000000000013, 'desk', '', 1804204800000, '{"status":"assigned","earliest_at":1804240800000,"latest_at":1804240800000,"minutes":60,"payable_fen":5000,"paid_fen":5000,"job":{"id":"1000000000083","provider_id":"1000000000014","status":"unstaffed","start_at":1804240800000,"pay_fen":4000}}'),
(1, 2703050001264629850, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804240800000,"latest_at":1804240800000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001264629850, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804240800000,"latest_at":1804240800000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001010932954, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804248000000,"latest_at":1804248000000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001158966375, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804248000000,"latest_at":1804248000000,"minutes":60,"payable_fen":5000}'),
(1, 2703050001158966375, 2, 'pay', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"dispatching","earliest_at":1804248000000,"latest_at":1804248000000,"minutes":60,"payable_fen":5000,"paid_fen":5000}'),
(1, 2703050001158966375, 3, 'close', 'customer', 1000000000005, 'requested', '', 1804204800000, '{"status":"closed","earliest_at":1804248000000,"latest_at":1804248000000,"minutes":60,"payable_fen":5000,"waived_fen":5000,"paid_fen":5000,"refund_owed_fen":5000}'),
(1, 2703050001746514549, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804251600000,"latest_at":1804251600000,"minutes":60,"payable_fen":4000}'),
(1, 2703050001746514549, 2, 'cancel', 'customer', 1000000000005, 'requested', '', 1804204800000, '{"status":"cancelled","earliest_at":1804251600000,"latest_at":1804251600000,"minutes":60,"payable_fen":4000,"waived_fen":4000}'),
(1, 2703050001378945754, 1, 'place', 'customer', 1000000000005, '', '', 1804204800000, '{"status":"unpaid","earliest_at":1804251600000,"latest_at":1804251600000,"minutes":60,"payable_fen":4000}');
INSERT INTO dispatch_queue (city_id, order_id, mode, handover, instant, entered_at, pool_at, attempt_at, in_hall, hall_at, bonus_fen, offer_id, offer_until_at, asked, desk, urgent, urgent_at, usual_id) VALUES
(1, 2703050001944224065, 'grab', 'assign', FALSE, 1804204800000, 1804247940000, 1804247940000, TRUE, 9223372036854775807, 0, 0, 9223372036854775807, '{}', '', FALSE, 1804246200000, 1000000000010),
(1, 2703050001264629850, 'grab', 'assign', FALSE, 1804204800000, 1804240740000, 9223372036854775807, TRUE, 9223372036854775807, 0, 1000000000088, 1804204860000, '{}', '', FALSE, 1804239000000, 1000000000010);
INSERT INTO offers (city_id, id, order_id, provider_id, via, override, start_at, pay_fen, bonus_fen, offered_at, expires_at, status, reason, ended_at) VALUES
(1, 1000000000076, 2703050001256596898, 1000000000014, 'desk', FALSE, 1804240800000, 4000, 0, 1804204800000, 1804204860000, 'accepted', '', 1804204800000),
(1, 1000000000088, 2703050001264629850, 1000000000014, 'desk', FALSE, 1804240800000, 4000, 0, 1804204800000, 1804204860000, 'open', '', 0);
INSERT INTO decisions (city_id, order_id, id, via, outcome, provider_id, account_id, note, decided_at, since_at, trail, attempts, last_at) VALUES
(1, 2703050001549332918, 1000000000020, 'grab', 'assigned', 1000000000012, 0, '', 1804197600000, 1804197600000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000012","trip_km":0,"rating":4.5,"jobs_that_day":0,"last_job_at":1804197600000,"start_at":1804201200000,"score":{"rating":0.18,"skill":0.05,"gap":-0.025}}]}', 1, 1804197600000),
(1, 2703050001077629956, 1000000000025, 'grab', 'assigned', 1000000000010, 0, '', 1804197600000, 1804197600000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000010","trip_km":0,"rating":4.5,"jobs_that_day":0,"last_job_at":1804197600000,"start_at":1804201200000,"score":{"rating":0.18,"skill":0.05,"gap":-0.025}}]}', 1, 1804197600000),
(1, 2703050001196150846, 1000000000038, 'grab', 'assigned', 1000000000010, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000010","trip_km":0,"rating":4.5,"jobs_that_day":1,"last_job_at":1804204800000,"start_at":1804212000000,"score":{"rating":0.18,"skill":0.05,"usual":0.2,"load":-0.05,"gap":-0.1}}]}', 1, 1804204800000),
(1, 2703050001709536900, 1000000000044, 'grab', 'assigned', 1000000000010, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000010","trip_km":0,"rating":4.5,"jobs_that_day":1,"last_job_at":1804204800000,"start_at":1804208400000,"score":{"rating":0.18,"skill":0.05,"usual":0.2,"load":-0.05,"gap":-0.05}}]}', 1, 1804204800000),
(1, 2703050001451302769, 1000000000050, 'grab', 'assigned', 1000000000010, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000010","trip_km":0,"rating":4.5,"jobs_that_day":2,"last_job_at":1804204800000,"start_at":1804219200000,"score":{"rating":0.18,"skill":0.05,"usual":0.2,"load":-0.1,"gap":-0.1}}]}', 1, 1804204800000),
(1, 2703050001747170529, 1000000000055, 'grab', 'assigned', 1000000000010, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000010","trip_km":5,"rating":4.5,"jobs_that_day":3,"last_job_at":1804204800000,"start_at":1804224600000,"score":{"rating":0.18,"skill":0.05,"distance":-0.5,"load":-0.15,"gap":-0.025}}]}', 1, 1804204800000),
(1, 2703050001588154063, 1000000000061, 'desk', 'assigned', 1000000000010, 0, 'past the cap', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000010","trip_km":0,"rating":4.5,"jobs_that_day":4,"last_job_at":1804204800000,"start_at":1804233600000,"score":{"rating":0.18,"skill":0.05,"load":-0.2,"gap":-0.075}}]}', 1, 1804204800000),
(1, 2703050001232728583, 1000000000067, 'grab', 'assigned', 1000000000014, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000014","trip_km":0,"rating":4.5,"jobs_that_day":0,"last_job_at":1804204800000,"start_at":1804219200000,"score":{"rating":0.18,"skill":0.05,"gap":-0.025}}]}', 1, 1804204800000),
(1, 2703050001903187074, 1000000000072, 'grab', 'assigned', 1000000000014, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000014","trip_km":5,"rating":4.5,"jobs_that_day":1,"last_job_at":1804204800000,"start_at":1804219200000,"score":{"rating":0.18,"skill":0.05,"distance":-0.5,"load":-0.005,"gap":-0.025}}]}', 1, 1804204800000),
(1, 2703050001256596898, 1000000000077, 'desk', 'offered', 1000000000014, 0, 'nearby', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000014","trip_km":0,"rating":4.5,"jobs_that_day":2,"last_job_at":1804204800000,"start_at":1804240800000,"score":{"rating":0.18,"skill":0.05,"load":-0.01,"gap":-0.025}}],"offer_id":"1000000000076"}', 1, 1804204800000),
(1, 2703050001256596898, 1000000000086, 'desk', 'assigned', 1000000000014, 0, '', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000014","trip_km":0,"rating":4.5,"jobs_that_day":2,"last_job_at":1804204800000,"start_at":1804240800000,"score":{"rating":0.18,"skill":0.05,"load":-0.01,"gap":-0.025}}],"offer_id":"1000000000076"}', 1, 1804204800000),
(1, 2703050001264629850, 1000000000089, 'desk', 'offered', 1000000000014, 0, 'nearby', 1804204800000, 1804204800000, '{"mode":"grab","shortlist":[{"provider_id":"1000000000014","trip_km":0,"rating":4.5,"jobs_that_day":3,"last_job_at":1804204800000,"start_at":1804240800000,"score":{"rating":0.18,"skill":0.05,"load":-0.015,"gap":-0.025}}],"offer_id":"1000000000088"}', 1, 1804204800000);
INSERT INTO dispatch_steps (city_id, order_id, id, kind, account_id, note, detail, happened_at) VALUES
(1, 2703050001549332918, 1000000000016, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"instant","pool_at":1804201140000}}', 1804197600000),
(1, 2703050001077629956, 1000000000021, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"instant","pool_at":1804201140000}}', 1804197600000),
(1, 2703050001196150846, 1000000000034, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"instant","pool_at":1804211940000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001709536900, 1000000000040, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"instant","pool_at":1804208340000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001451302769, 1000000000046, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804219140000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001747170529, 1000000000051, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804224540000}}', 1804204800000),
(1, 2703050001588154063, 1000000000056, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804233540000}}', 1804204800000),
(1, 2703050001232728583, 1000000000063, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804219140000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001903187074, 1000000000068, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804219140000}}', 1804204800000),
(1, 2703050001944224065, 1000000000074, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804247940000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001256596898, 1000000000075, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804240740000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001256596898, 1000000000082, 'offer_ended', 0, '', '{"offer_id":"1000000000076"}', 1804204800000),
(1, 2703050001264629850, 1000000000087, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804240740000},"usual_id":"1000000000010"}', 1804204800000),
(1, 2703050001158966375, 1000000000092, 'routed', 0, '', '{"route":{"mode":"grab","handover":"assign","timing":"reserved","pool_at":1804247940000},"usual_id":"1000000000010"}', 1804204800000);
INSERT INTO trades (city_id, id, client, reference, description, channel, scene, payer, prompt, holder, amount_fen, refunding_fen, status, channel_number, created_at, expires_at, paid_at) VALUES
(1, 2703050001538951500, 'orders', '2703050001549332918', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001538951500', 1804197600000, 1804198500000, 1804197600000),
(1, 2703050001871937064, 'orders', '2703050001077629956', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001871937064', 1804197600000, 1804198500000, 1804197600000),
(1, 2703050001434299451, 'orders', '2703050001196150846', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 5000, 'paid', 'sandbox-2703050001434299451', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001665951763, 'orders', '2703050001709536900', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001665951763', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001385267198, 'orders', '2703050001451302769', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001385267198', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001645756271, 'orders', '2703050001747170529', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001645756271', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001723864542, 'orders', '2703050001588154063', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001723864542', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001998240395, 'orders', '2703050001232728583', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001998240395', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001921422715, 'orders', '2703050001903187074', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001921422715', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001775125915, 'orders', '2703050001944224065', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001775125915', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001942793985, 'orders', '2703050001256596898', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001942793985', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001121633132, 'orders', '2703050001264629850', '日常保洁', 'sandbox', 'qr', '', '{}', '', 5000, 0, 'paid', 'sandbox-2703050001121633132', 1804204800000, 1804205700000, 1804204800000),
(1, 2703050001516250972, 'orders', '2703050001158966375', '日常保洁', 'broke', 'qr', '', '{}', '', 5000, 5000, 'paid', 'sandbox-2703050001516250972', 1804204800000, 1804205700000, 1804204800000);
INSERT INTO refunds (city_id, id, trade_id, reference, amount_fen, status, round, problem, code, channel, created_at, confirmed_at) VALUES
(1, 2703050001232316897, 2703050001434299451, '', 5000, 'confirmed', 1, '', '', 'sandbox', 1804204800000, 1804204800000),
(1, 2703050001855357672, 2703050001516250972, '', 5000, 'pending', 1, 'deferred', '', 'broke', 1804204800000, 0);
INSERT INTO ledger_lines (city_id, source, position, order_id, account, party, amount_fen, posted_at) VALUES
(1, 'trade:2703050001538951500', 1, 2703050001549332918, 'channel', 'sandbox', 5000, 1804197600000),
(1, 'trade:2703050001538951500', 2, 2703050001549332918, 'prepaid', '', -5000, 1804197600000),
(1, 'trade:2703050001871937064', 1, 2703050001077629956, 'channel', 'sandbox', 5000, 1804197600000),
(1, 'trade:2703050001871937064', 2, 2703050001077629956, 'prepaid', '', -5000, 1804197600000),
(1, 'outcome:2703050001077629956:5', 1, 2703050001077629956, 'prepaid', '', 5000, 1804204800000),
(1, 'outcome:2703050001077629956:5', 2, 2703050001077629956, 'provider_payable', '1000000000010', -4000, 1804204800000),
(1, 'outcome:2703050001077629956:5', 3, 2703050001077629956, 'revenue', '', -1000, 1804204800000),
(1, 'trade:2703050001434299451', 1, 2703050001196150846, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001434299451', 2, 2703050001196150846, 'prepaid', '', -5000, 1804204800000),
(1, 'refund_owed:2703050001232316897', 1, 2703050001196150846, 'prepaid', '', 5000, 1804204800000),
(1, 'refund_owed:2703050001232316897', 2, 2703050001196150846, 'refund_owed', '', -5000, 1804204800000),
(1, 'trade:2703050001665951763', 1, 2703050001709536900, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001665951763', 2, 2703050001709536900, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001385267198', 1, 2703050001451302769, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001385267198', 2, 2703050001451302769, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001645756271', 1, 2703050001747170529, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001645756271', 2, 2703050001747170529, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001723864542', 1, 2703050001588154063, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001723864542', 2, 2703050001588154063, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001998240395', 1, 2703050001232728583, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001998240395', 2, 2703050001232728583, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001921422715', 1, 2703050001903187074, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001921422715', 2, 2703050001903187074, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001775125915', 1, 2703050001944224065, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001775125915', 2, 2703050001944224065, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001942793985', 1, 2703050001256596898, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001942793985', 2, 2703050001256596898, 'prepaid', '', -5000, 1804204800000),
(1, 'refund:2703050001232316897', 1, 2703050001196150846, 'refund_owed', '', 5000, 1804204800000),
(1, 'refund:2703050001232316897', 2, 2703050001196150846, 'channel', 'sandbox', -5000, 1804204800000),
(1, 'trade:2703050001121633132', 1, 2703050001264629850, 'channel', 'sandbox', 5000, 1804204800000),
(1, 'trade:2703050001121633132', 2, 2703050001264629850, 'prepaid', '', -5000, 1804204800000),
(1, 'trade:2703050001516250972', 1, 2703050001158966375, 'channel', 'broke', 5000, 1804204800000),
(1, 'trade:2703050001516250972', 2, 2703050001158966375, 'prepaid', '', -5000, 1804204800000),
(1, 'refund_owed:2703050001855357672', 1, 2703050001158966375, 'prepaid', '', 5000, 1804204800000),
(1, 'refund_owed:2703050001855357672', 2, 2703050001158966375, 'refund_owed', '', -5000, 1804204800000);
INSERT INTO journal (id, happened_at, account_id, actor_role, action, city_id, subject, person_id, detail) VALUES
(1000000000004, 1804197600000, 0, 'system', 'city.configure', 1, 1, 0, 'pool_lead_minutes: 120 → 1; worker_cap: 10 → 3'),
(1000000000062, 1804204800000, 0, 'system', 'order.assign', 1, 2703050001588154063, 0, 'past the cap'),
(1000000000079, 1804204800000, 0, 'system', 'order.offer', 1, 2703050001256596898, 0, 'nearby'),
(1000000000091, 1804204800000, 0, 'system', 'order.offer', 1, 2703050001264629850, 0, 'nearby');
INSERT INTO addresses (id, account_id, city_id, name, phone, area, detail, lng, lat, preference, created_at) VALUES
(1000000000006, 1000000000005, 1, '测试客户', '13800000000', '西湖区', '文三路 8 号 3 幢 502 室', 120.155, 30.274, 0, 1804197600000),
(1000000000008, 1000000000007, 1, '测试客户', '13800000000', '西湖区', '文三路 8 号 3 幢 502 室', 120.20706663650732, 30.274, 0, 1804197600000);
INSERT INTO messages (city_id, id, hearer, owner, kind, account_id, order_id, service_name, start_at, amount_fen, created_at) VALUES
(1, 1000000000018, 'customer', 1000000000005, 'assigned', 1000000000011, 2703050001549332918, '日常保洁', 1804201200000, 4000, 1804197600000),
(1, 1000000000023, 'customer', 1000000000005, 'assigned', 1000000000009, 2703050001077629956, '日常保洁', 1804201200000, 4000, 1804197600000),
(1, 1000000000027, 'customer', 1000000000005, 'expired', 0, 2703050001736051782, '日常保洁', 1804219200000, 0, 1804198500000),
(1, 1000000000029, 'customer', 1000000000005, 'started', 1000000000009, 2703050001077629956, '日常保洁', 1804201200000, 0, 1804201200000),
(1, 1000000000031, 'provider', 1000000000012, 'not_started', 0, 2703050001549332918, '日常保洁', 1804201200000, 0, 1804202100000),
(1, 1000000000032, 'dispatcher', 0, 'not_started', 0, 2703050001549332918, '日常保洁', 1804201200000, 0, 1804202100000),
(1, 1000000000033, 'customer', 1000000000005, 'finished', 1000000000009, 2703050001077629956, '日常保洁', 1804201200000, 0, 1804204800000),
(1, 1000000000036, 'customer', 1000000000005, 'assigned', 1000000000009, 2703050001196150846, '日常保洁', 1804212000000, 4000, 1804204800000),
(1, 1000000000039, 'provider', 1000000000010, 'called_off', 1000000000005, 2703050001196150846, '日常保洁', 1804212000000, 5000, 1804204800000),
(1, 1000000000042, 'customer', 1000000000005, 'assigned', 1000000000009, 2703050001709536900, '日常保洁', 1804208400000, 4000, 1804204800000),
(1, 1000000000045, 'customer', 1000000000005, 'started', 1000000000009, 2703050001709536900, '日常保洁', 1804208400000, 0, 1804204800000),
(1, 1000000000048, 'customer', 1000000000005, 'assigned', 1000000000009, 2703050001451302769, '日常保洁', 1804219200000, 4000, 1804204800000),
(1, 1000000000053, 'customer', 1000000000007, 'assigned', 1000000000009, 2703050001747170529, '日常保洁', 1804224600000, 4000, 1804204800000),
(1, 1000000000058, 'customer', 1000000000007, 'assigned', 0, 2703050001588154063, '日常保洁', 1804233600000, 4000, 1804204800000),
(1, 1000000000059, 'provider', 1000000000010, 'assigned', 0, 2703050001588154063, '日常保洁', 1804233600000, 4000, 1804204800000),
(1, 1000000000065, 'customer', 1000000000005, 'assigned', 1000000000013, 2703050001232728583, '日常保洁', 1804219200000, 4000, 1804204800000),
(1, 1000000000070, 'customer', 1000000000007, 'assigned', 1000000000013, 2703050001903187074, '日常保洁', 1804219200000, 4000, 1804204800000),
(1, 1000000000073, 'customer', 1000000000007, 'staffed', 1000000000013, 2703050001903187074, '日常保洁', 1804219200000, 0, 1804204800000),
(1, 1000000000078, 'provider', 1000000000014, 'offered', 0, 2703050001256596898, '日常保洁', 1804240800000, 4000, 1804204800000),
(1, 1000000000081, 'customer', 1000000000005, 'refunded', 0, 2703050001196150846, '日常保洁', 1804212000000, 5000, 1804204800000),
(1, 1000000000084, 'customer', 1000000000005, 'assigned', 1000000000013, 2703050001256596898, '日常保洁', 1804240800000, 4000, 1804204800000),
(1, 1000000000090, 'provider', 1000000000014, 'offered', 0, 2703050001264629850, '日常保洁', 1804240800000, 4000, 1804204800000),
(1, 1000000000097, 'finance', 0, 'refund_stuck', 0, 2703050001158966375, '日常保洁', 1804248000000, 5000, 1804204800000);
INSERT INTO campaigns (id, name, amount_fen, percent, ceiling_fen, threshold_fen, stock, starts_at, ends_at, valid_days, zone, cities, categories, grant_only, claimed, granted, created_at, withdrawn_at) VALUES
(1000000000093, '测试券', 1000, 0, 0, 0, 2, 1804204800000, 1804809600000, 30, 'Asia/Shanghai', '[]', '[]', FALSE, 2, 0, 1804204800000, 0);
INSERT INTO coupons (id, campaign_id, customer_id, granter_id, issued_at, expires_at, order_id) VALUES
(1000000000094, 1000000000093, 1000000000005, 0, 1804204800000, 1806768000000, 2703050001378945754),
(1000000000095, 1000000000093, 1000000000007, 0, 1804204800000, 1806768000000, 0);
INSERT INTO redemptions (order_id, city_id, coupon_id, campaign_id, discount_fen, redeemed_at, returned_at) VALUES
(2703050001746514549, 1, 1000000000094, 1000000000093, 1000, 1804204800000, 1804204800000),
(2703050001378945754, 1, 1000000000094, 1000000000093, 1000, 1804204800000, 0);
