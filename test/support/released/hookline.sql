-- The database of a Hookline 0.1.0 server that was killed, with its clock set to March 2024. Never regenerate it.
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA foreign_keys = OFF;
BEGIN;
CREATE TABLE "__drizzle_migrations" (
				id SERIAL PRIMARY KEY,
				hash text NOT NULL,
				created_at numeric
			);
CREATE TABLE `chats` (
	`flow_id` text NOT NULL,
	`chat` text NOT NULL,
	`updated_at` integer NOT NULL,
	`sealed` text NOT NULL,
	`files` text,
	PRIMARY KEY(`flow_id`, `chat`),
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE INDEX `chats_updated` ON `chats` (`updated_at`);
CREATE INDEX `chats_files` ON `chats` (`files`) WHERE "chats"."files" is not null;
CREATE TABLE `commits` (
	`run_key` integer NOT NULL,
	`seq` integer NOT NULL,
	`steps` text NOT NULL,
	`sealed` text,
	`texts` blob,
	PRIMARY KEY(`run_key`, `seq`)
);
CREATE TABLE `deliveries` (
	`flow_id` text NOT NULL,
	`dedupe` text NOT NULL,
	`run_key` integer NOT NULL,
	`token` text NOT NULL,
	PRIMARY KEY(`flow_id`, `dedupe`)
);
CREATE INDEX `deliveries_run` ON `deliveries` (`run_key`);
CREATE TABLE `run_files` (
	`run_key` integer NOT NULL,
	`file_id` text NOT NULL,
	`size` integer NOT NULL,
	PRIMARY KEY(`run_key`, `file_id`)
);
CREATE INDEX `run_files_file` ON `run_files` (`file_id`);
CREATE TABLE `runs` (
	`key` integer PRIMARY KEY NOT NULL,
	`token` text NOT NULL,
	`flow_id` text NOT NULL,
	`version_id` integer NOT NULL,
	`mode` text NOT NULL,
	`status` text NOT NULL,
	`started_at` integer NOT NULL,
	`ms` integer,
	`recoveries` integer DEFAULT 0 NOT NULL,
	`retry_of` text,
	`origin` text,
	`wake_at` integer,
	`limited` integer,
	`chat` text,
	`parent_key` integer,
	`meta` text,
	`error` text,
	`steps` text,
	`sealed` text
);
CREATE INDEX `runs_flow` ON `runs` (`flow_id`);
CREATE INDEX `runs_status` ON `runs` (`status`,`flow_id`) WHERE "runs"."status" != 'succeeded';
CREATE INDEX `runs_tests` ON `runs` (`flow_id`) WHERE "runs"."mode" = 'test';
CREATE INDEX `runs_wake` ON `runs` (`wake_at`) WHERE "runs"."wake_at" is not null;
CREATE INDEX `runs_origin` ON `runs` (`origin`) WHERE "runs"."origin" is not null;
CREATE INDEX `runs_chat` ON `runs` (`flow_id`,`chat`) WHERE "runs"."chat" is not null and "runs"."ms" is null;
CREATE TABLE `signals` (
	`id` integer PRIMARY KEY NOT NULL,
	`origin` text NOT NULL,
	`address` text NOT NULL,
	`payload` text NOT NULL
);
CREATE UNIQUE INDEX `signals_address` ON `signals` (`origin`,`address`);
CREATE INDEX `signals_origin` ON `signals` (`origin`);
CREATE TABLE `states` (
	`flow_id` text NOT NULL,
	`mode` text NOT NULL,
	`key` text NOT NULL,
	`updated_at` integer NOT NULL,
	`shown` text NOT NULL,
	`sealed` text NOT NULL,
	`files` text,
	PRIMARY KEY(`flow_id`, `mode`, `key`),
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE INDEX `states_files` ON `states` (`files`) WHERE "states"."files" is not null;
CREATE TABLE `accounts` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`account_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`password` text,
	`access_token` text,
	`refresh_token` text,
	`id_token` text,
	`access_token_expires_at` integer,
	`refresh_token_expires_at` integer,
	`scope` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE INDEX `accounts_user` ON `accounts` (`user_id`);
CREATE TABLE `credentials` (
	`team_id` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`version` text NOT NULL,
	`updated_at` integer NOT NULL,
	`sealed` text NOT NULL,
	`grant` text,
	PRIMARY KEY(`team_id`, `kind`, `name`),
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE TABLE `flows` (
	`id` text PRIMARY KEY NOT NULL,
	`team_id` text NOT NULL,
	`name` text NOT NULL,
	`revision` integer NOT NULL,
	`behaviour` text NOT NULL,
	`published_id` integer,
	`published_name` text,
	`token` text NOT NULL,
	`fired_until` integer,
	`updated_at` integer NOT NULL,
	`draft` text NOT NULL, `kind` text DEFAULT 'flow' NOT NULL, `disabled` integer DEFAULT false NOT NULL,
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE UNIQUE INDEX `flows_name` ON `flows` (`team_id`,`name`);
CREATE UNIQUE INDEX `flows_published_name` ON `flows` (`team_id`,`published_name`);
CREATE TABLE `members` (
	`id` text PRIMARY KEY NOT NULL,
	`team_id` text NOT NULL,
	`user_id` text NOT NULL,
	`role` text NOT NULL,
	`created_at` integer NOT NULL,
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE UNIQUE INDEX `members_user_team` ON `members` (`user_id`,`team_id`);
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ip_address` text,
	`user_agent` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE UNIQUE INDEX `sessions_token_unique` ON `sessions` (`token`);
CREATE INDEX `sessions_user` ON `sessions` (`user_id`);
CREATE TABLE `settings` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
CREATE TABLE `teams` (
	`id` text PRIMARY KEY NOT NULL,
	`slug` text NOT NULL,
	`name` text NOT NULL,
	`created_at` integer NOT NULL
);
CREATE UNIQUE INDEX `teams_slug_unique` ON `teams` (`slug`);
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`email_verified` integer NOT NULL,
	`image` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);
CREATE TABLE `verifications` (
	`id` text PRIMARY KEY NOT NULL,
	`identifier` text NOT NULL,
	`value` text NOT NULL,
	`expires_at` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
CREATE TABLE `versions` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`flow_id` text NOT NULL,
	`number` integer,
	`behaviour` text NOT NULL,
	`created_at` integer NOT NULL,
	`text` text NOT NULL, `note` text DEFAULT '' NOT NULL, `author` text, `rollback_of` integer,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE UNIQUE INDEX `versions_number` ON `versions` (`flow_id`,`number`);
CREATE TABLE `kept_drafts` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`flow_id` text NOT NULL,
	`note` text NOT NULL,
	`author` text,
	`created_at` integer NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE INDEX `kept_drafts_flow` ON `kept_drafts` (`flow_id`);
CREATE TABLE `api_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`team_id` text NOT NULL,
	`hash` text NOT NULL,
	`role` text NOT NULL,
	`name` text NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`ending` text NOT NULL,
	`used_at` integer,
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE UNIQUE INDEX `api_keys_hash_unique` ON `api_keys` (`hash`);
CREATE UNIQUE INDEX `api_keys_name` ON `api_keys` (`team_id`,`name`);
CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`team_id` text NOT NULL,
	`hash` text NOT NULL,
	`role` text NOT NULL,
	`name` text NOT NULL,
	`author` text NOT NULL,
	`created_at` integer NOT NULL,
	`maker_id` text,
	`expires_at` integer NOT NULL,
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE no action
);
CREATE UNIQUE INDEX `invitations_hash_unique` ON `invitations` (`hash`);
CREATE TABLE `audit_entries` (
	`key` integer PRIMARY KEY NOT NULL,
	`team_id` text NOT NULL,
	`at` integer NOT NULL,
	`last_at` integer NOT NULL,
	`times` integer DEFAULT 1 NOT NULL,
	`actor` text NOT NULL,
	`email` text NOT NULL,
	`action` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`formerly` text,
	`subject_id` text,
	`detail` text,
	`run` text
);
CREATE INDEX `audit_team` ON `audit_entries` (`team_id`);
CREATE INDEX `audit_subject` ON `audit_entries` (`team_id`,`subject_id`) WHERE "action" not in ('ran', 'used');
CREATE TABLE `audit_tallies` (
	`team_id` text NOT NULL,
	`actor` text NOT NULL,
	`email` text NOT NULL,
	`action` text NOT NULL,
	`kind` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`team_id`, `actor`, `email`, `action`, `kind`)
);
CREATE TABLE `tool_shares` (
	`tool_id` text NOT NULL,
	`team_id` text NOT NULL,
	`access` text NOT NULL,
	`since` integer NOT NULL,
	PRIMARY KEY(`tool_id`, `team_id`),
	FOREIGN KEY (`tool_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE INDEX `tool_shares_team` ON `tool_shares` (`team_id`);
CREATE TABLE `tool_tallies` (
	`tool_id` text NOT NULL,
	`team_id` text NOT NULL,
	`day` integer NOT NULL,
	`calls` integer NOT NULL,
	`failures` integer NOT NULL,
	`ms` real NOT NULL,
	`max_ms` real NOT NULL,
	`last_at` integer NOT NULL,
	`spread` text NOT NULL,
	PRIMARY KEY(`tool_id`, `day`, `team_id`),
	FOREIGN KEY (`tool_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE cascade
);
CREATE TABLE `mcp_tools` (
	`team_id` text NOT NULL,
	`server` text NOT NULL,
	`tool` text NOT NULL,
	`flow_id` text,
	`offered` text,
	PRIMARY KEY(`team_id`, `server`, `tool`),
	FOREIGN KEY (`team_id`) REFERENCES `teams`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`flow_id`) REFERENCES `flows`(`id`) ON UPDATE no action ON DELETE set null
);
CREATE INDEX `mcp_tools_flow` ON `mcp_tools` (`flow_id`);
INSERT INTO __drizzle_migrations VALUES
(NULL,'7452a115bfca9d0cd9c887b50e2618d98154c57d5fd1f275076673e79d83e6e3',1798904917377),
(NULL,'afad2112f8b58b6193b46d61760125452bf1e8bfa73c117ed8e081d5926d89f0',1798912245292),
(NULL,'d03c814ecdde13322ca0e4d231d8d50a84b114a9ee5dd8a4ef8482916b0d1423',1799069934592),
(NULL,'187d14410cc2396e231e033dfed336c747cce59ed08d9ef4fc945f0ba4fe5979',1799070450282),
(NULL,'945a7818d8f614934b4941d335cb2ae3fcddb57a81693c1c306ba4d95c39ad8f',1799070457663),
(NULL,'4172e8c4c4f25d3b7e6a3dad76f4fdeda86f7e017d19a1d13f522a475b3445cd',1799070927214),
(NULL,'5a0752171d871866e652b344879ab427852e7a2e41283601f6a3dc318f6d3b16',1799071261382);
INSERT INTO chats VALUES
('21a5245400f4','live c',1709294402935,'m9CSz5ZLAaeEtRsiKH5d4uNCS/o7ju4McFVLOkm6Rh8O2jUURP6B+aQWTXZPXJZ55oLz5Qg98sDQVGaJ0sMR94FVqp/3e6S9evRrMdYm92/PVq2mJ8mq75e+uXwbBxSfkFAZiwoK1tU0q3hDmXEoQPhsXMgC8FJ8NEGkeWlYpqwGsdcEl0ESCMJk77w8GnJ01VH92xBZ12Hzksak0es4YJY/BvEqsSraNeXKKWnJQnMH80UvdzpQr6HkuKd6V7z+Kv9/B+h/LlJq9oyrXRSTMAh9Kt7oIfWyN5HlSXOaZnRtzE5KrGTxHHKvF9rYQkZGXUGVh6Ivpx3Uig/tTfhNMD9RflCwlw==',NULL);
INSERT INTO commits VALUES
(1750317468053504,1,'[{"node":"double","status":"succeeded","at":1709294402406,"ms":191.29,"output":{"result":4,"artifacts":[]}},{"node":"result","status":"succeeded","at":1709294402598,"ms":0.22,"output":{"result":4},"answered":true}]',NULL,NULL),
(1750317468052480,1,'[{"node":"t","status":"succeeded","at":1709294402396,"ms":205.56,"output":{"result":4}},{"node":"answer","status":"succeeded","at":1709294402601,"ms":4.32,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"4"},"answered":true}]',NULL,NULL),
(1750317468500992,1,'[{"node":"start","status":"succeeded","memory":{"state":{"a\u0000b\u00010 é😀":"a\u0000b\u00010 é😀"}}},{"node":"was","status":"succeeded","at":1709294402851,"ms":0.09,"output":{"text":0}},{"node":"keep","status":"succeeded","at":1709294402851,"ms":0.01,"output":{},"state":{"text":"a\u0000b\u00010 é😀"}},{"node":"answer","status":"succeeded","at":1709294402852,"ms":0.08,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"[0]"},"answered":true}]','T8s+pXTuIty5NrN03rZhUHYzNwUscdh1ngfUslnhDOgxCpAnNXyQj/t4oGWMXCaVX0J7fkuJMSQreI9X4rZ7RCH5bo3TVGhhhpSloJS0LzJ1VEvCD7G0c/Nhc4utxiwYB2SKDw==',NULL),
(1750317468596224,1,'[{"node":"start","status":"succeeded","memory":{"histories":[],"variables":{},"chatId":"c","responseChatItemId":"9721d52c-7ad5-4e93-a67b-e330af1a9d75"}},{"node":"answer","status":"succeeded","at":1709294402934,"ms":0.05,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"[]"},"answered":true}]',NULL,NULL),
(1750317468717056,1,'[{"node":"call","status":"failed","at":1709294403045,"ms":25.85,"output":{"status":500,"headers":{"content-type":"application/json","date":"Mon, 04 Jan 2027 16:55:48 GMT","connection":"keep-alive","keep-alive":"timeout=5","transfer-encoding":"chunked"},"cookies":{},"ms":13},"error":{"code":"http_status","message":"127.0.0******** answered 500 Internal Server Error. The fault is on its side, so retries may help."},"calls":[{"purpose":"","method":"GET","url":"********/broken","at":1709294403058,"ms":12,"status":500}],"derived":{"key":"body","format":"json","text":"{}"}}]','Zy1LFCErvHZ1OpU7BGJFJLTJTW4nhNjC/1KXUJz0Y5lCTAusRnBRWWsiPrnDTDqKxgDqfZ+g/+Mix1o5CTSCrzYHsxo5Q8Ukz+JbYm6Ms0DDcAbeuM/URgytjjqSwgZr/fUKizXFdIM2K2149yys0rAT/rSMUlaIGYDLxzyipke4J99xlkye2ok6FqxkGL0wg07i1kGf1fyDfbgtYp+k4zwwQyohLS/PZHDQWh3hg6LLVvxgz9YYbYqrxH8HE6DfOMBb0CnyFHdUw2k=',NULL),
(1750317468828672,1,'[{"node":"answer","status":"succeeded","at":1709294403162,"ms":0.05,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"1"},"answered":true},{"node":"link","status":"succeeded","at":1709294403162,"ms":0.46,"output":{"to":"http://127.0.0.1:43007/hooks/_resume/h8foqt2z9c-fcd68f6d17bb/hold/26238e15b541e78671ca27e02128b9bf"}},{"node":"hold","status":"waiting","at":1709294403162,"memo":null,"resumeUrl":"http://127.0.0.1:43007/hooks/_resume/h8foqt2z9c-fcd68f6d17bb/hold/26238e15b541e78671ca27e02128b9bf"}]',NULL,NULL),
(1750317468828672,2,'[]',NULL,NULL),
(1750317468828672,3,'[{"node":"hold","status":"succeeded","at":1709294403162,"ms":36.16,"output":{"body":"yes","query":{}}}]',NULL,NULL),
(1750317468932096,1,'[{"node":"answer","status":"succeeded","at":1709294403270,"ms":0.06,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"1"},"answered":true},{"node":"link","status":"succeeded","at":1709294403270,"ms":0.13,"output":{"to":"http://127.0.0.1:43007/hooks/_resume/h8foqt5728-58824cc7da0f/hold/fc2d3160e8b7a44f2f93d3860b19b180"}},{"node":"hold","status":"waiting","at":1709294403270,"memo":null,"resumeUrl":"http://127.0.0.1:43007/hooks/_resume/h8foqt5728-58824cc7da0f/hold/fc2d3160e8b7a44f2f93d3860b19b180"}]',NULL,NULL);
INSERT INTO deliveries VALUES
('e4d85f8a2720','MvvfV-kGDGoReE-xktk6csNYdFJCbR0vd1yNkttpKLc',1750317468500992,'b30cb0065331');
INSERT INTO run_files VALUES
(1750317468653568,'27a5deec2aff7366956011f0',256);
INSERT INTO runs VALUES
(1750317468052480,'0017312fd8ff','8ad24cfdb7a0',15,'live','succeeded',1709294402395,211,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294402395,"ms":0.07,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"text/plain;charset=UTF-8","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"7"}},"derived":{"key":"body","as":"raw","format":"json","text":"{\"n\":2}"}},{"node":"t","status":"running","at":1709294402396,"memo":["h8foqsmd4w-770369bd6139"],"child":"h8foqsmd4w-770369bd6139","abroad":true,"request":{"target":"main-double","args":{"n":2}}}]',NULL),
(1750317468053504,'770369bd6139','8a4cc1985515',14,'live','succeeded',1709294402406,192,0,NULL,NULL,NULL,NULL,NULL,1750317468052480,'{"parent":{"id":"h8foqsmccg-0017312fd8ff","key":1750317468052480,"origin":"h8foqsmccg-0017312fd8ff","address":"h8foqsmd4w-770369bd6139","flows":["8ad24cfdb7a0"],"teamId":"5d202655-e12c-4fa4-9287-659d03eae372"},"guests":["5d202655-e12c-4fa4-9287-659d03eae372"]}',NULL,'[{"node":"input","status":"succeeded","at":1709294402406,"ms":0,"output":{"method":"POST","query":{},"headers":{},"body":{"n":2}}}]',NULL),
(1750317468500992,'b30cb0065331','e4d85f8a2720',17,'live','succeeded',1709294402833,19,0,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294402833,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","authorization":"********","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"33"}},"derived":{"key":"body","as":"raw","format":"json","text":"{\"text\":\"a\\u0000b\\u00010 é😀\"}"},"hidden":[["headers","authorization"]]}]','MmGCba8bTqER/ZUKTX817uVMAgi8yn4ekhK/42aDDN5HWWWxN0Pl2xJ1p3XaVX2QChrm8uahf7l5JprHvrnWLJ3tw7s0cp08f0Qy6nbCZkWdc6cpmZGNZ6KPHHnAZD7GQ4Z+heQNXv+Dpxea/IvyaaOe4O+YFEKI03kr6iFV342FaX37oARSzPlqaLJ7LefQVcpGgk8SrOf3JTzf1YcM09Uie2IRrnY8Wq3W0OtGX7fEonH1mtGDz7Aevgk9YQDIkg=='),
(1750317468596224,'2ffb5a405ae1','21a5245400f4',18,'live','succeeded',1709294402926,8,0,NULL,NULL,NULL,1,'live c',NULL,'{"chat":{"id":"c","item":"9721d52c-7ad5-4e93-a67b-e330af1a9d75"}}',NULL,'[{"node":"start","status":"succeeded","at":1709294402926,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"49"}},"derived":{"key":"body","as":"raw","format":"json","text":"{\"message\":\"a\\u0000b\\u00010 é😀\",\"chatId\":\"c\"}"}}]',NULL),
(1750317468653568,'4f112d0a03c7','c99b9799bdfa',19,'live','succeeded',1709294402982,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294402982,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"image/png","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"256"},"body":{"$file":"27a5deec2aff7366956011f0","name":"file","type":"image/png","size":256}},"files":[["output","body"]]}]',NULL),
(1750317468717056,'fc3ef73ab0b3','aeaf14e8a80a',20,'live','failed',1709294403044,27,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'{"node":"call","code":"http_status","message":"127.0.0******** answered 500 Internal Server Error. The fault is on its side, so retries may help."}','[{"node":"start","status":"succeeded","at":1709294403044,"ms":0.01,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"17"}},"derived":{"key":"body","as":"raw","format":"json","text":"{\"path\":\"broken\"}"}},{"node":"answer","status":"succeeded","at":1709294403044,"ms":0.14,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"1"},"answered":true},{"node":"call","status":"running","at":1709294403045,"request":{"method":"GET","url":"********/broken","headers":[{"key":"X-Token","value":"********"},{"key":"User-Agent","value":"Hookline"},{"key":"Accept","value":"*/*"},{"key":"Accept-Encoding","value":"gzip, deflate, br"}],"body":null}}]',NULL),
(1750317468828672,'fcd68f6d17bb','b5c7d685a419',21,'live','succeeded',1709294403153,46,0,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294403153,"ms":0.01,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"2"}},"derived":{"key":"body","as":"raw","format":"json","text":"{}"}}]',NULL),
(1750317468932096,'58824cc7da0f','b5c7d685a419',21,'live','waiting',1709294403254,NULL,0,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294403254,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"2"}},"derived":{"key":"body","as":"raw","format":"json","text":"{}"}}]',NULL),
(1750317468980224,'9db0ccd4b858','b5c7d685a419',21,'live','queued',1709294403301,NULL,0,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294403301,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"2"}},"derived":{"key":"body","as":"raw","format":"json","text":"{}"}}]',NULL),
(1750317469192192,'f0d3041323db','2454b22fbb14',22,'live','waiting',1709294403508,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294403508,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"2"}},"derived":{"key":"body","as":"raw","format":"json","text":"{}"}},{"node":"answer","status":"succeeded","at":1709294403509,"ms":0.03,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"1"},"answered":true},{"node":"hold","status":"waiting","at":1709294403509,"memo":null,"resumeUrl":"http://127.0.0.1:43007/hooks/_resume/h8foqtarr4-f0d3041323db/hold/b2143aa765e878c51f54c34780aaf72e"}]',NULL),
(1750317469374464,'d83a6931a151','0daddf2db288',25,'live','waiting',1709294403686,NULL,0,NULL,NULL,1709298003688,NULL,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294403686,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"2"}},"derived":{"key":"body","as":"raw","format":"json","text":"{}"}},{"node":"answer","status":"succeeded","at":1709294403687,"ms":0.03,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"1"},"answered":true},{"node":"pause","status":"waiting","at":1709294403687,"memo":1709298003688}]',NULL),
(1750317469401088,'5cd175f7f0d1','aeaf14e8a80a',20,'live','running',1709294403712,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'[{"node":"start","status":"succeeded","at":1709294403712,"ms":0,"output":{"method":"POST","query":{},"headers":{"host":"127.0.0.1:43007","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"15"}},"derived":{"key":"body","as":"raw","format":"json","text":"{\"path\":\"slow\"}"}},{"node":"answer","status":"succeeded","at":1709294403712,"ms":0.1,"output":{"status":200,"headers":[{"key":"Content-Type","value":"application/json"}],"body":"1"},"answered":true},{"node":"call","status":"running","at":1709294403712,"request":{"method":"GET","url":"********/slow","headers":[{"key":"X-Token","value":"********"},{"key":"User-Agent","value":"Hookline"},{"key":"Accept","value":"*/*"},{"key":"Accept-Encoding","value":"gzip, deflate, br"}],"body":null}}]',NULL);
INSERT INTO signals VALUES
(1,'h8foqsmccg-0017312fd8ff','h8foqsmd4w-770369bd6139',''),
(2,'h8foqt2z9c-fcd68f6d17bb','hold','QnCtBYtjcDvPGOV1GUMEym0Ry0aZ/YD1TiWMrbxaxK/76x9d/zyPKCWxIDGun7sbBlh8+Q0=');
INSERT INTO states VALUES
('e4d85f8a2720','live',CAST(X'610062013020c3a9f09f9880' AS TEXT),1709294402806,'"a\u0000b\u00010 é😀"','detsSmRB4kSzE+lxdj+1Q58hPDQzD9JJfENqDwB7UBfA1JCqYu1S8Px+AkqJajZ4pSnWnQ==',NULL),
('e4d85f8a2720','live','text',1709294402853,'"a\u0000b\u00010 é😀"','J5AHMazvIu9JTxtPaPN4oiK2G1p8f2D+NKciJgB7Nse3ksHYzSmi90PrndNIgkJ9jHhxVnUm1S0yY12Ya8PUy6rmVRJvCZ2NL2/WdLR+',NULL);
INSERT INTO accounts VALUES
('a6221e2c-72e1-4cb5-a7ed-5c95074b53bd','cbe7190c-90cd-45e1-8de6-655502ec6907','cbe7190c-90cd-45e1-8de6-655502ec6907','credential','b055a367071c5fce4f49c97ddb4a6692:112b810f9bee865c00370e3ca4f031bab07639e010b42f5125528ae6ad688f59f506a58753666f064252325411e68b2761f22c6ea11fb51e193bd84e4d5bb6a4',NULL,NULL,NULL,NULL,NULL,NULL,1709294401074,1709294401074),
('54b46801-22cd-4475-8541-f99bf4eda714','2e19c439-3eb7-4092-b00b-0d43863377a6','2e19c439-3eb7-4092-b00b-0d43863377a6','credential','dfe75e7ef80d183de964ba59a5c77b7f:49187e04afef98e678e7454dd879d7f813f29adb8fb1bf1061be99f60465ceaf443fcc8628f23fa9082b7935d07d32ac329634fe2cd333b42006466fd23ab332',NULL,NULL,NULL,NULL,NULL,NULL,1709294401638,1709294401638);
INSERT INTO credentials VALUES
('729184b2-5ee5-434f-b947-8f23d477ed10','secret','TOKEN','7926ec2a-2f8a-409b-bed7-9bb84af62445',1709294401844,'4h1FEAzoZGifNt43b3gyTKh1lhuiTPd0VFczgah/1lW68vFzpx56cdtMh9ReGJ540NJRwgr0GrPwIVJcdn/43Fm4czBMPeITMR/XI/2EDHlwPuAN',NULL),
('729184b2-5ee5-434f-b947-8f23d477ed10','database','cache','b742429e-a83d-4477-8ff1-c49538393275',1709294401861,'O9B7ANbfFu1N38AKDr3l+/T63y9C1FI4DPOPGXqlec50DbAjj26R5BbilnUmTwizcamrgOmHA4VPASvglzsjUHnl9lCAVraMShnGssrM+t2bCjtHP1CJKiE3Ys7dyS1ynpqzPVs3DbERjlixQDAwPom+8Xp6m0ZfAmUJmnbSOK3mjLb482EmjkeJlQ84fOWpD7WIn+fxltMhShFsm7WtOgygyR9FmebndtYP0ZpaHhzF1sl1RsQ=',NULL),
('729184b2-5ee5-434f-b947-8f23d477ed10','mcp','tracker','b15acb41-bfca-4bee-837b-b271c288c359',1709294401881,'/r4R6qyTD0TdoU6ewVpopwmY/xABxF4b/WJ/nxhdm3fXv/7a0p35pSL2OVgZ25GkCN+GUDQTLqqCBtSpgEMhKkA3D84BJOMPevnOsOpH/EfHy1MpsFQRD+qdDZxU1+4jAkG+eeRJaJxp',NULL);
INSERT INTO flows VALUES
('41d7024ef345','729184b2-5ee5-434f-b947-8f23d477ed10','builtin-current_time',1,'muPC4m97EmnKhouWqRTWl1BZJ9GYdsGwdlTjsZ8_Io4',1,'builtin-current_time','BtfKSdqa31yVbXjGuvm361QQrcNHr/vizlHntVk6xGcj5OFxiIx6or96LpsXFFiLCzWAMeNT3aUfX4B0iGruoIPYqlIQoRQ=',1709294400783,1709294400778,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-current_time",
  "displayName": "Current Time",
  "description": "Gives the date and time now, in any time zone, as {formatted, iso, date, time, weekday, timezone, offset, unix}. With add, it gives a time from now.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "timezone",
      "default": "UTC",
      "description": "A time zone such as Europe/Paris, UTC or +05:30."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "timezone": "<<timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "current_time"
    }
  }
}
','tool',0),
('f14f945270c3','729184b2-5ee5-434f-b947-8f23d477ed10','builtin-format_date',1,'c4vB3Uq36KJ1Fg6f7_jzqRiUpcVcnJh_2Y6W68WQmEI',2,'builtin-format_date','SQTednL4u38u9r1d9++NLBsvwFakyc72Rk81jVf9VUK1GroCYG1v/pvLPsJe0kHQFtxtJX6fiMtmO+uZd6LqBADBXQh1hgY=',1709294400795,1709294400794,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-format_date",
  "displayName": "Format Date",
  "description": "Writes a given date in another format, language or time zone, and can add time to it or subtract. Gives {formatted, iso, date, time, weekday, timezone, offset, unix}.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "date",
      "required": true,
      "description": "An ISO 8601 date or time such as 2026-03-14 or 2026-03-14T09:30:00+01:00, or a Unix time in seconds or milliseconds."
    },
    {
      "type": "string",
      "name": "timezone",
      "description": "The time zone to give the result in, such as Asia/Tokyo. By default from_timezone, else the date''s own offset, else UTC."
    },
    {
      "type": "string",
      "name": "from_timezone",
      "description": "The time zone that a date with no offset is in. By default the same as timezone."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "date": "<<date>>",
        "timezone": "<<timezone>>",
        "from_timezone": "<<from_timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "format_date"
    }
  }
}
','tool',0),
('7186c8414abb','729184b2-5ee5-434f-b947-8f23d477ed10','builtin-calculator',1,'EdQKvVM7Y1nyr21inXfLVIbSSLtgma_Lda4o8t4GL78',3,'builtin-calculator','zITsS5F9gBaDlATorqPOWOhKjbeh7G85Ml2F9RC8a6/7v44xrW5tHQY3ORJGCnartlopFIgmXf6YHggTLNt2w88pzLuyZpY=',1709294400795,1709294400795,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-calculator",
  "displayName": "Calculator",
  "description": "Works out an arithmetic expression in exact decimals, and gives {result, exact}. When exact is false, the result is rounded to 30 digits.",
  "category": "Math",
  "params": [
    {
      "type": "string",
      "name": "expression",
      "required": true,
      "description": "Such as (19.99 * 3) / 1.2 or sqrt(2) * 10^3. Operators: + - * / % (remainder) ^ and ! (factorial). Functions: sqrt, cbrt, abs, round(x, places), floor, ceil, trunc, min, max, sum, mean, exp, ln, log10, log2, log(x, base), sin, cos, tan, asin, acos, atan (all in radians), radians, degrees, gcd, lcm. Constants: pi, e."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "expression": "<<expression>>"
      },
      "tool": "calculator"
    }
  }
}
','tool',0),
('f8538cdd3e4b','729184b2-5ee5-434f-b947-8f23d477ed10','builtin-convert_units',1,'Jdb73JDCSAiDOFV8WrXhjuPFaXE6g9YmbviVu9DYXRc',4,'builtin-convert_units','XDDiF/F+9510YlA1XoR/g/dxjcGCHIWfaNAoGoGmWT5CH/oJNZmPW+wkaREb4xw08GjtnguR3DMBi6rapdJgIU6fihX5AFs=',1709294400796,1709294400796,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-convert_units",
  "displayName": "Convert Units",
  "description": "Converts a quantity of length, mass, temperature, volume, area, speed, time, data size, energy, power, pressure, force, frequency or angle to another unit. Gives {value, unit, measure}. It knows no currencies.",
  "category": "Math",
  "params": [
    {
      "type": "number",
      "name": "value",
      "required": true,
      "description": "The amount to convert."
    },
    {
      "type": "string",
      "name": "from",
      "required": true,
      "description": "Its unit, by name or symbol, such as miles, kg, °F or km/h."
    },
    {
      "type": "string",
      "name": "to",
      "required": true,
      "description": "The unit to convert to, of the same measure."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "value": "<<value>>",
        "from": "<<from>>",
        "to": "<<to>>"
      },
      "tool": "convert_units"
    }
  }
}
','tool',0),
('02f3b0a9908b','729184b2-5ee5-434f-b947-8f23d477ed10','builtin-read_page',1,'vepqOXd2KTLymF9jrvIJbfeQT5pMb8v3SEmhlxNBRkM',5,'builtin-read_page','TNZVXc8+etLQ+OEBEgKBLLhC4YQ6Rl+LCtyuVQw3MVYJP90MHYcmFQ4GJCO0aFDXBXmgvnJwLl30LO9acP0jDRzFVAE26bA=',1709294400796,1709294400796,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-read_page",
  "displayName": "Read Web Page",
  "description": "Fetches a web page and gives its main content as Markdown: {url, title, content, length, truncated, next}. When truncated is true, call it again with start set to next to read on. It runs no scripts, and reads no PDFs or images.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "url",
      "required": true,
      "description": "The page''s http or https address."
    },
    {
      "type": "integer",
      "name": "max_length",
      "default": 20000,
      "description": "The most characters to give, from 1 to 200000."
    },
    {
      "type": "integer",
      "name": "start",
      "default": 0,
      "description": "The position in the content to start at."
    },
    {
      "type": "boolean",
      "name": "whole_page",
      "default": false,
      "description": "Also give the menus, headers and footers around the main content."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "url": "<<url>>",
        "max_length": "<<max_length>>",
        "start": "<<start>>",
        "whole_page": "<<whole_page>>"
      },
      "tool": "read_page"
    }
  }
}
','tool',0),
('159463a12c2c','729184b2-5ee5-434f-b947-8f23d477ed10','builtin-web_search',1,'g7N9GSiyNaYfDWnpkpvHhkvn4C2KNfbVzAzn4abkKZg',6,'builtin-web_search','wpDvTvz/aLgprFVt2D8BADidgy27eMZClBZ0WZAH89D705sUj6noAk09LWgr79XuBT8nCRNg8MLCFyx8LnaE94AxriXsID8=',1709294400796,1709294400796,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-web_search",
  "displayName": "Web Search",
  "description": "Searches the web, and gives {engine, results}, where each result is {title, url, snippet}.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "query",
      "required": true,
      "description": "What to search for."
    },
    {
      "type": "integer",
      "name": "num_results",
      "default": 5,
      "description": "The most results to give, from 1 to 20."
    },
    {
      "type": "enum",
      "name": "engine",
      "options": [
        "brave",
        "tavily",
        "serper",
        "searxng"
      ],
      "description": "One of the engines that the team has enabled. Leave it out for the default one."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "query": "<<query>>",
        "num_results": "<<num_results>>",
        "engine": "<<engine>>"
      },
      "tool": "web_search"
    }
  }
}
','tool',0),
('9aeae6a4d793','5d202655-e12c-4fa4-9287-659d03eae372','builtin-current_time',1,'muPC4m97EmnKhouWqRTWl1BZJ9GYdsGwdlTjsZ8_Io4',7,'builtin-current_time','zlto7A0fIJb6h1Aoa+qbQ9otSXIezuDMKTccMpVLdsWWMhBYDPOWEK1Qc/5Yuwun7ZgorN5W12dUuQhmXZQ1k70AxyJtzxo=',1709294401463,1709294401463,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-current_time",
  "displayName": "Current Time",
  "description": "Gives the date and time now, in any time zone, as {formatted, iso, date, time, weekday, timezone, offset, unix}. With add, it gives a time from now.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "timezone",
      "default": "UTC",
      "description": "A time zone such as Europe/Paris, UTC or +05:30."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "timezone": "<<timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "current_time"
    }
  }
}
','tool',0),
('824e719a0ea4','5d202655-e12c-4fa4-9287-659d03eae372','builtin-format_date',1,'c4vB3Uq36KJ1Fg6f7_jzqRiUpcVcnJh_2Y6W68WQmEI',8,'builtin-format_date','XZfeLFhkesqnG3XDhX50PMsMdDVlcPYiMDBxa87wlIOlkKD8B1gTlq4ElZ+vcNuwmtHKxf1GkioJYMOkt/JJEgq6ycgw7GI=',1709294401464,1709294401463,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-format_date",
  "displayName": "Format Date",
  "description": "Writes a given date in another format, language or time zone, and can add time to it or subtract. Gives {formatted, iso, date, time, weekday, timezone, offset, unix}.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "date",
      "required": true,
      "description": "An ISO 8601 date or time such as 2026-03-14 or 2026-03-14T09:30:00+01:00, or a Unix time in seconds or milliseconds."
    },
    {
      "type": "string",
      "name": "timezone",
      "description": "The time zone to give the result in, such as Asia/Tokyo. By default from_timezone, else the date''s own offset, else UTC."
    },
    {
      "type": "string",
      "name": "from_timezone",
      "description": "The time zone that a date with no offset is in. By default the same as timezone."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "date": "<<date>>",
        "timezone": "<<timezone>>",
        "from_timezone": "<<from_timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "format_date"
    }
  }
}
','tool',0),
('f629b06622f7','5d202655-e12c-4fa4-9287-659d03eae372','builtin-calculator',1,'EdQKvVM7Y1nyr21inXfLVIbSSLtgma_Lda4o8t4GL78',9,'builtin-calculator','mxPSKuRnryUBFuXIKXsx6LIwBkkyhWjnolKiQRAjk/kIzwad9oWOsu/gYLMOyj8N5WAG7KfuI4v36qLABPkvCn91Osv4MPk=',1709294401472,1709294401464,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-calculator",
  "displayName": "Calculator",
  "description": "Works out an arithmetic expression in exact decimals, and gives {result, exact}. When exact is false, the result is rounded to 30 digits.",
  "category": "Math",
  "params": [
    {
      "type": "string",
      "name": "expression",
      "required": true,
      "description": "Such as (19.99 * 3) / 1.2 or sqrt(2) * 10^3. Operators: + - * / % (remainder) ^ and ! (factorial). Functions: sqrt, cbrt, abs, round(x, places), floor, ceil, trunc, min, max, sum, mean, exp, ln, log10, log2, log(x, base), sin, cos, tan, asin, acos, atan (all in radians), radians, degrees, gcd, lcm. Constants: pi, e."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "expression": "<<expression>>"
      },
      "tool": "calculator"
    }
  }
}
','tool',0),
('cc6d0bfc1af1','5d202655-e12c-4fa4-9287-659d03eae372','builtin-convert_units',1,'Jdb73JDCSAiDOFV8WrXhjuPFaXE6g9YmbviVu9DYXRc',10,'builtin-convert_units','tFkOu+bAdM058FKbE0CcJDyHwJEUV+sIVeuecXIGutTsvlF79s8bEgdzP3s2oX1PX+7cVcYjOgkV9vSMdCCSUDYROeqRVHc=',1709294401472,1709294401472,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-convert_units",
  "displayName": "Convert Units",
  "description": "Converts a quantity of length, mass, temperature, volume, area, speed, time, data size, energy, power, pressure, force, frequency or angle to another unit. Gives {value, unit, measure}. It knows no currencies.",
  "category": "Math",
  "params": [
    {
      "type": "number",
      "name": "value",
      "required": true,
      "description": "The amount to convert."
    },
    {
      "type": "string",
      "name": "from",
      "required": true,
      "description": "Its unit, by name or symbol, such as miles, kg, °F or km/h."
    },
    {
      "type": "string",
      "name": "to",
      "required": true,
      "description": "The unit to convert to, of the same measure."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "value": "<<value>>",
        "from": "<<from>>",
        "to": "<<to>>"
      },
      "tool": "convert_units"
    }
  }
}
','tool',0),
('096969f1c105','5d202655-e12c-4fa4-9287-659d03eae372','builtin-read_page',1,'vepqOXd2KTLymF9jrvIJbfeQT5pMb8v3SEmhlxNBRkM',11,'builtin-read_page','6lUzVvLnQmGxi7Xwz1ILNiQYeeaDYPYOVgYXSKdOiCbKdK/8dUSrDglD7nUunQ5SZV34eJwYv5KQWvxSvWlzJZ80VpTWCew=',1709294401473,1709294401472,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-read_page",
  "displayName": "Read Web Page",
  "description": "Fetches a web page and gives its main content as Markdown: {url, title, content, length, truncated, next}. When truncated is true, call it again with start set to next to read on. It runs no scripts, and reads no PDFs or images.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "url",
      "required": true,
      "description": "The page''s http or https address."
    },
    {
      "type": "integer",
      "name": "max_length",
      "default": 20000,
      "description": "The most characters to give, from 1 to 200000."
    },
    {
      "type": "integer",
      "name": "start",
      "default": 0,
      "description": "The position in the content to start at."
    },
    {
      "type": "boolean",
      "name": "whole_page",
      "default": false,
      "description": "Also give the menus, headers and footers around the main content."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "url": "<<url>>",
        "max_length": "<<max_length>>",
        "start": "<<start>>",
        "whole_page": "<<whole_page>>"
      },
      "tool": "read_page"
    }
  }
}
','tool',0),
('656c5c4f11b9','5d202655-e12c-4fa4-9287-659d03eae372','builtin-web_search',1,'g7N9GSiyNaYfDWnpkpvHhkvn4C2KNfbVzAzn4abkKZg',12,'builtin-web_search','FQaVvjF7hwCthSKvZRryQRTQRjpW8xmRR/6PBw91ZbiAxMVeGrwfC7nNuvBEyLe6r1Z+jSkzaqIvlNbb4a/Fmld7FpKXLIQ=',1709294401477,1709294401474,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-web_search",
  "displayName": "Web Search",
  "description": "Searches the web, and gives {engine, results}, where each result is {title, url, snippet}.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "query",
      "required": true,
      "description": "What to search for."
    },
    {
      "type": "integer",
      "name": "num_results",
      "default": 5,
      "description": "The most results to give, from 1 to 20."
    },
    {
      "type": "enum",
      "name": "engine",
      "options": [
        "brave",
        "tavily",
        "serper",
        "searxng"
      ],
      "description": "One of the engines that the team has enabled. Leave it out for the default one."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "query": "<<query>>",
        "num_results": "<<num_results>>",
        "engine": "<<engine>>"
      },
      "tool": "web_search"
    }
  }
}
','tool',0),
('1007d2e66987','729184b2-5ee5-434f-b947-8f23d477ed10','echo',1,'AotJU_uC0KTv_dWCw93ah-C41SR_xE8Yhmr9W4uqyIw',13,'echo','mrGscnZhHNaz/FiFa1HRlmDcU1FTyzw9nHESNG4xGnDKxgiDM2+XAPDBZ/bfOzUhHPtAwD6aNzn0eAN8LUGshEj6RrQF+/M=',1709294402254,1709294402226,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "echo",
  "description": "Gives its arguments back.",
  "category": "tracker",
  "params": [],
  "node": {
    "type": "mcp",
    "config": {
      "args": {},
      "server": "tracker",
      "tool": "echo"
    }
  }
}
','tool',0),
('8a4cc1985515','729184b2-5ee5-434f-b947-8f23d477ed10','double',1,'M0c-8dmK1rZVxlNmOi-ZqCl8ifjRWENjAKoEbotjm7Y',14,'double','jsjGAdzBKw3kccW+TU0O44Akf4UlAvyr4jjSheoNM7/Is6s1jXAMDIg4pCPcWTuezSmTzEmyFGs6LUCRnY0UDh2WzOHKwrs=',1709294402327,1709294402292,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "double",
  "params": [
    {
      "name": "n",
      "type": "integer"
    }
  ],
  "node": {
    "type": "code",
    "config": {
      "source": "function main({ n }) { return n * 2; }"
    }
  }
}
','tool',0),
('8ad24cfdb7a0','5d202655-e12c-4fa4-9287-659d03eae372','quote',1,'IemPZHWwKQeSlIXdS8TgMlT3m5HhLd1U-hiSrEalzRQ',15,'quote','9NN09eIyTLrNcbc/aAiCy/+7Q//SU2mHUEP95dDU8NRPCbpvDIN2CX31JaErvSCuLswkNFKSFIqz8KNLT7XKdn7Hj7eYSx4=',1709294402381,1709294402365,'{
  "format": "hookline/1",
  "name": "quote",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "t",
      "type": "call",
      "config": {
        "args": {
          "n": "<<start.body.n>>"
        },
        "target": "main-double"
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "<<t.result>>"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "t"
    },
    {
      "from": "t",
      "to": "answer"
    }
  ]
}
','flow',0),
('e4d85f8a2720','729184b2-5ee5-434f-b947-8f23d477ed10','memo',2,'f4NqnTT2mtDSeoZFNC-mnQOHSJ6dRQa0x2teGEWNpFU',17,'memo','VU5ZuZGrHJRGg7Tytx9vWlZjEofd1msW8AsTZjXwrCptwBZMULBPBiUeOXMAGxN5PJ5mPWn0zOuLC6GFT9R/G/MDRC39Oxw=',1709294402655,1709294402694,'{
  "format": "hookline/1",
  "name": "memo",
  "variables": {
    "a": 1
  },
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "dedupe": "<<start.body.text>>"
      }
    },
    {
      "id": "was",
      "type": "set",
      "config": {
        "values": {
          "text": "<<state.text ?? 0>>"
        }
      }
    },
    {
      "id": "keep",
      "type": "set",
      "config": {
        "state": {
          "text": "<<start.body.text>>"
        },
        "values": {}
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "[<<was.text>>]"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "was"
    },
    {
      "from": "was",
      "to": "keep"
    },
    {
      "from": "keep",
      "to": "answer"
    }
  ]
}
','flow',0),
('21a5245400f4','729184b2-5ee5-434f-b947-8f23d477ed10','chat',1,'O9tQzZMY5IfQVMzBx0ECVAexd89Kz7F8f11yt6cusPw',18,'chat','GydjWbBq1MzLrDq6eLKiQAI8a3iOxkGG+UEPwv8oN3ijEoZkM1uBnzg505dZ5MgzrGt+XcTTqv0b03bdJtfU7kePQfzOrmw=',1709294402912,1709294402890,'{
  "format": "hookline/1",
  "name": "chat",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        },
        "chat": true
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "<<histories>>"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    }
  ]
}
','flow',0),
('c99b9799bdfa','729184b2-5ee5-434f-b947-8f23d477ed10','upload',1,'_4j3JZjoxsvg-L-OYtOthGROq_C7b7D3EPmWHUIUpgI',19,'upload','wrCFY+aU9oC0kS+3FlH3ES6MqIWm6MEWyiKeiTH4SWXtehfIFoATNAHoGNHDayVwBK5tbmJE7R7t+1ABGEY5vLcuR47PwgY=',1709294402963,1709294402949,'{
  "format": "hookline/1",
  "name": "upload",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    }
  ],
  "edges": []
}
','flow',0),
('aeaf14e8a80a','729184b2-5ee5-434f-b947-8f23d477ed10','fetch',1,'3AbG1atU5bBR7vFOcP-ESA1w-_0jDhyaNhwYqIrEE7Y',20,'fetch','AObanU6bNs523BaiXnaGrcQ75ysDma1ym1pxQhuVHfPR8dbuy4zuboLU8sHxk4/odVtKhZizp562jXwC9YJRBeI1W7lbky8=',1709294403027,1709294403004,'{
  "format": "hookline/1",
  "name": "fetch",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "call",
      "type": "http",
      "config": {
        "headers": [
          {
            "key": "X-Token",
            "value": "<<secrets.TOKEN>>"
          }
        ],
        "url": "<<secrets.API>>/<<start.body.path>>"
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "call"
    }
  ]
}
','flow',0),
('b5c7d685a419','729184b2-5ee5-434f-b947-8f23d477ed10','approval',1,'eFVaLX5RknzGqXOlmpUioafVDxNlpVXHJ-8w-QrScm8',21,'approval','WeAkWVV6IF2ydWc4iYIpE0rvGA8rLw1fsAHHaKcOHIoc72Xmm1M/DJvYq4ueSe+J4N9NbnhWoDTTeBZHpSDPpCu/IzwYsn0=',1709294403141,1709294403122,'{
  "format": "hookline/1",
  "name": "approval",
  "concurrency": 1,
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "link",
      "type": "set",
      "config": {
        "values": {
          "to": "<<resumeUrl.hold>>"
        }
      }
    },
    {
      "id": "hold",
      "type": "wait",
      "config": {
        "callback": true
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "link"
    },
    {
      "from": "link",
      "to": "hold"
    }
  ]
}
','flow',0),
('2454b22fbb14','729184b2-5ee5-434f-b947-8f23d477ed10','report',2,'AnKEPb616qu7-Kyg-xWABddmkZUHSmUkOfGsm6Nu-IA',23,'report','VtN1mkDygTZspyljH+ScSMeXGLDNiCnizfYtdtLziSitZaLmrGBkk043RdhPrSXnf05+SE4n8w/fJAHLogh1XB+Xn2baLnU=',1709294403499,1709294403541,'{
  "format": "hookline/1",
  "name": "report",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    }
  ],
  "edges": []
}
','flow',0),
('528a3b008f1d','729184b2-5ee5-434f-b947-8f23d477ed10','browse',1,'YUNQDH4vmAPFnMdTx_gTtENZLDerpje0tbMZpnkIe5o',24,'browse','NXVwdM+KexK8sfBA+OGoRt8142M3Iq5hQq+wAfMPMTyrVPWRkcsg1x7Jg7svEm1BjdsswNRXx4gJAG0M+NG4c0pWYy1YlC4=',1709294403609,1709294403592,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "browse",
  "node": {
    "type": "database",
    "config": {
      "action": "explore",
      "connection": {
        "type": "sqlite"
      }
    }
  }
}
','tool',0),
('0daddf2db288','729184b2-5ee5-434f-b947-8f23d477ed10','timer',1,'Y0wW8LP1fmAn8jHg6qvqiQw1VMhy_xmVtrl_RoNc6RQ',25,'timer','LLHbiGZXlWupZWctCa3MuIGtumdUg8371DdbGJ7Kznh7FPkSj6jGLDxMIEVbZHeGTD5eCbKyJ/r7N5nvVAUBqyjE1vIh9gc=',1709294403663,1709294403638,'{
  "format": "hookline/1",
  "name": "timer",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "pause",
      "type": "wait",
      "config": {
        "seconds": 3600.0005
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "pause"
    }
  ]
}
','flow',0);
INSERT INTO members VALUES
('555e13e0-a4b0-4dbe-b3fd-7db031f1f21a','729184b2-5ee5-434f-b947-8f23d477ed10','cbe7190c-90cd-45e1-8de6-655502ec6907','owner',1709294401074),
('78befdb0-78a6-47f5-accf-ac20d21d32fc','729184b2-5ee5-434f-b947-8f23d477ed10','2e19c439-3eb7-4092-b00b-0d43863377a6','viewer',1709294401638);
INSERT INTO sessions VALUES
('Qx19qKxafqJH3y7xbMslQLa5F2Rz8Qq6','cbe7190c-90cd-45e1-8de6-655502ec6907','rn32Fp5tCr7rrCu7hNkOYRZuFmqmHi0A',1711886401427,'','',1709294401427,1709294401427),
('TbFHgZPVZliU0pGnLPCjOhT3Rc1GdmZO','2e19c439-3eb7-4092-b00b-0d43863377a6','FafEkdB44lJS9FKH6pxUZuQUSDBQeFqi',1711886401762,'','',1709294401763,1709294401763);
INSERT INTO settings VALUES
('key_fingerprint','90db49c5e014e2390258109adbd3b34775a749824b681f65a4fcb20dc2bd0636'),
('allowed_hosts','["db.example.com"]');
INSERT INTO teams VALUES
('729184b2-5ee5-434f-b947-8f23d477ed10','main','main',1709294400746),
('5d202655-e12c-4fa4-9287-659d03eae372','sales','Sales',1709294401452);
INSERT INTO users VALUES
('cbe7190c-90cd-45e1-8de6-655502ec6907','Owner','owner@example.com',0,NULL,1709294401074,1709294401074),
('2e19c439-3eb7-4092-b00b-0d43863377a6','Ann','ann@example.com',0,NULL,1709294401638,1709294401638);
INSERT INTO versions VALUES
(1,'41d7024ef345',1,'muPC4m97EmnKhouWqRTWl1BZJ9GYdsGwdlTjsZ8_Io4',1709294400783,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-current_time",
  "displayName": "Current Time",
  "description": "Gives the date and time now, in any time zone, as {formatted, iso, date, time, weekday, timezone, offset, unix}. With add, it gives a time from now.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "timezone",
      "default": "UTC",
      "description": "A time zone such as Europe/Paris, UTC or +05:30."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "timezone": "<<timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "current_time"
    }
  }
}
','','Hookline',NULL),
(2,'f14f945270c3',1,'c4vB3Uq36KJ1Fg6f7_jzqRiUpcVcnJh_2Y6W68WQmEI',1709294400795,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-format_date",
  "displayName": "Format Date",
  "description": "Writes a given date in another format, language or time zone, and can add time to it or subtract. Gives {formatted, iso, date, time, weekday, timezone, offset, unix}.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "date",
      "required": true,
      "description": "An ISO 8601 date or time such as 2026-03-14 or 2026-03-14T09:30:00+01:00, or a Unix time in seconds or milliseconds."
    },
    {
      "type": "string",
      "name": "timezone",
      "description": "The time zone to give the result in, such as Asia/Tokyo. By default from_timezone, else the date''s own offset, else UTC."
    },
    {
      "type": "string",
      "name": "from_timezone",
      "description": "The time zone that a date with no offset is in. By default the same as timezone."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "date": "<<date>>",
        "timezone": "<<timezone>>",
        "from_timezone": "<<from_timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "format_date"
    }
  }
}
','','Hookline',NULL),
(3,'7186c8414abb',1,'EdQKvVM7Y1nyr21inXfLVIbSSLtgma_Lda4o8t4GL78',1709294400795,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-calculator",
  "displayName": "Calculator",
  "description": "Works out an arithmetic expression in exact decimals, and gives {result, exact}. When exact is false, the result is rounded to 30 digits.",
  "category": "Math",
  "params": [
    {
      "type": "string",
      "name": "expression",
      "required": true,
      "description": "Such as (19.99 * 3) / 1.2 or sqrt(2) * 10^3. Operators: + - * / % (remainder) ^ and ! (factorial). Functions: sqrt, cbrt, abs, round(x, places), floor, ceil, trunc, min, max, sum, mean, exp, ln, log10, log2, log(x, base), sin, cos, tan, asin, acos, atan (all in radians), radians, degrees, gcd, lcm. Constants: pi, e."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "expression": "<<expression>>"
      },
      "tool": "calculator"
    }
  }
}
','','Hookline',NULL),
(4,'f8538cdd3e4b',1,'Jdb73JDCSAiDOFV8WrXhjuPFaXE6g9YmbviVu9DYXRc',1709294400796,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-convert_units",
  "displayName": "Convert Units",
  "description": "Converts a quantity of length, mass, temperature, volume, area, speed, time, data size, energy, power, pressure, force, frequency or angle to another unit. Gives {value, unit, measure}. It knows no currencies.",
  "category": "Math",
  "params": [
    {
      "type": "number",
      "name": "value",
      "required": true,
      "description": "The amount to convert."
    },
    {
      "type": "string",
      "name": "from",
      "required": true,
      "description": "Its unit, by name or symbol, such as miles, kg, °F or km/h."
    },
    {
      "type": "string",
      "name": "to",
      "required": true,
      "description": "The unit to convert to, of the same measure."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "value": "<<value>>",
        "from": "<<from>>",
        "to": "<<to>>"
      },
      "tool": "convert_units"
    }
  }
}
','','Hookline',NULL),
(5,'02f3b0a9908b',1,'vepqOXd2KTLymF9jrvIJbfeQT5pMb8v3SEmhlxNBRkM',1709294400796,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-read_page",
  "displayName": "Read Web Page",
  "description": "Fetches a web page and gives its main content as Markdown: {url, title, content, length, truncated, next}. When truncated is true, call it again with start set to next to read on. It runs no scripts, and reads no PDFs or images.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "url",
      "required": true,
      "description": "The page''s http or https address."
    },
    {
      "type": "integer",
      "name": "max_length",
      "default": 20000,
      "description": "The most characters to give, from 1 to 200000."
    },
    {
      "type": "integer",
      "name": "start",
      "default": 0,
      "description": "The position in the content to start at."
    },
    {
      "type": "boolean",
      "name": "whole_page",
      "default": false,
      "description": "Also give the menus, headers and footers around the main content."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "url": "<<url>>",
        "max_length": "<<max_length>>",
        "start": "<<start>>",
        "whole_page": "<<whole_page>>"
      },
      "tool": "read_page"
    }
  }
}
','','Hookline',NULL),
(6,'159463a12c2c',1,'g7N9GSiyNaYfDWnpkpvHhkvn4C2KNfbVzAzn4abkKZg',1709294400796,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-web_search",
  "displayName": "Web Search",
  "description": "Searches the web, and gives {engine, results}, where each result is {title, url, snippet}.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "query",
      "required": true,
      "description": "What to search for."
    },
    {
      "type": "integer",
      "name": "num_results",
      "default": 5,
      "description": "The most results to give, from 1 to 20."
    },
    {
      "type": "enum",
      "name": "engine",
      "options": [
        "brave",
        "tavily",
        "serper",
        "searxng"
      ],
      "description": "One of the engines that the team has enabled. Leave it out for the default one."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "query": "<<query>>",
        "num_results": "<<num_results>>",
        "engine": "<<engine>>"
      },
      "tool": "web_search"
    }
  }
}
','','Hookline',NULL),
(7,'9aeae6a4d793',1,'muPC4m97EmnKhouWqRTWl1BZJ9GYdsGwdlTjsZ8_Io4',1709294401463,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-current_time",
  "displayName": "Current Time",
  "description": "Gives the date and time now, in any time zone, as {formatted, iso, date, time, weekday, timezone, offset, unix}. With add, it gives a time from now.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "timezone",
      "default": "UTC",
      "description": "A time zone such as Europe/Paris, UTC or +05:30."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "timezone": "<<timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "current_time"
    }
  }
}
','','Hookline',NULL),
(8,'824e719a0ea4',1,'c4vB3Uq36KJ1Fg6f7_jzqRiUpcVcnJh_2Y6W68WQmEI',1709294401464,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-format_date",
  "displayName": "Format Date",
  "description": "Writes a given date in another format, language or time zone, and can add time to it or subtract. Gives {formatted, iso, date, time, weekday, timezone, offset, unix}.",
  "category": "Date and time",
  "params": [
    {
      "type": "string",
      "name": "date",
      "required": true,
      "description": "An ISO 8601 date or time such as 2026-03-14 or 2026-03-14T09:30:00+01:00, or a Unix time in seconds or milliseconds."
    },
    {
      "type": "string",
      "name": "timezone",
      "description": "The time zone to give the result in, such as Asia/Tokyo. By default from_timezone, else the date''s own offset, else UTC."
    },
    {
      "type": "string",
      "name": "from_timezone",
      "description": "The time zone that a date with no offset is in. By default the same as timezone."
    },
    {
      "type": "string",
      "name": "add",
      "description": "Time to add, or with a minus to subtract: \"3 days\", \"-2 hours\", \"1 month 15 minutes\" or \"P1DT2H\". Days and longer keep the time of day across daylight-saving changes."
    },
    {
      "type": "string",
      "name": "format",
      "description": "How to write \"formatted\": iso (the default), date, time, short, medium, long, full, http, or a pattern such as \"YYYY-MM-DD HH:mm\" or \"dddd, D MMMM [at] h:mm A\"."
    },
    {
      "type": "string",
      "name": "locale",
      "default": "en-US",
      "description": "The language and region to write in, such as de-DE or ja."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "date": "<<date>>",
        "timezone": "<<timezone>>",
        "from_timezone": "<<from_timezone>>",
        "add": "<<add>>",
        "format": "<<format>>",
        "locale": "<<locale>>"
      },
      "tool": "format_date"
    }
  }
}
','','Hookline',NULL),
(9,'f629b06622f7',1,'EdQKvVM7Y1nyr21inXfLVIbSSLtgma_Lda4o8t4GL78',1709294401472,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-calculator",
  "displayName": "Calculator",
  "description": "Works out an arithmetic expression in exact decimals, and gives {result, exact}. When exact is false, the result is rounded to 30 digits.",
  "category": "Math",
  "params": [
    {
      "type": "string",
      "name": "expression",
      "required": true,
      "description": "Such as (19.99 * 3) / 1.2 or sqrt(2) * 10^3. Operators: + - * / % (remainder) ^ and ! (factorial). Functions: sqrt, cbrt, abs, round(x, places), floor, ceil, trunc, min, max, sum, mean, exp, ln, log10, log2, log(x, base), sin, cos, tan, asin, acos, atan (all in radians), radians, degrees, gcd, lcm. Constants: pi, e."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "expression": "<<expression>>"
      },
      "tool": "calculator"
    }
  }
}
','','Hookline',NULL),
(10,'cc6d0bfc1af1',1,'Jdb73JDCSAiDOFV8WrXhjuPFaXE6g9YmbviVu9DYXRc',1709294401472,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-convert_units",
  "displayName": "Convert Units",
  "description": "Converts a quantity of length, mass, temperature, volume, area, speed, time, data size, energy, power, pressure, force, frequency or angle to another unit. Gives {value, unit, measure}. It knows no currencies.",
  "category": "Math",
  "params": [
    {
      "type": "number",
      "name": "value",
      "required": true,
      "description": "The amount to convert."
    },
    {
      "type": "string",
      "name": "from",
      "required": true,
      "description": "Its unit, by name or symbol, such as miles, kg, °F or km/h."
    },
    {
      "type": "string",
      "name": "to",
      "required": true,
      "description": "The unit to convert to, of the same measure."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "value": "<<value>>",
        "from": "<<from>>",
        "to": "<<to>>"
      },
      "tool": "convert_units"
    }
  }
}
','','Hookline',NULL),
(11,'096969f1c105',1,'vepqOXd2KTLymF9jrvIJbfeQT5pMb8v3SEmhlxNBRkM',1709294401473,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-read_page",
  "displayName": "Read Web Page",
  "description": "Fetches a web page and gives its main content as Markdown: {url, title, content, length, truncated, next}. When truncated is true, call it again with start set to next to read on. It runs no scripts, and reads no PDFs or images.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "url",
      "required": true,
      "description": "The page''s http or https address."
    },
    {
      "type": "integer",
      "name": "max_length",
      "default": 20000,
      "description": "The most characters to give, from 1 to 200000."
    },
    {
      "type": "integer",
      "name": "start",
      "default": 0,
      "description": "The position in the content to start at."
    },
    {
      "type": "boolean",
      "name": "whole_page",
      "default": false,
      "description": "Also give the menus, headers and footers around the main content."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "url": "<<url>>",
        "max_length": "<<max_length>>",
        "start": "<<start>>",
        "whole_page": "<<whole_page>>"
      },
      "tool": "read_page"
    }
  }
}
','','Hookline',NULL),
(12,'656c5c4f11b9',1,'g7N9GSiyNaYfDWnpkpvHhkvn4C2KNfbVzAzn4abkKZg',1709294401477,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "builtin-web_search",
  "displayName": "Web Search",
  "description": "Searches the web, and gives {engine, results}, where each result is {title, url, snippet}.",
  "category": "Web",
  "params": [
    {
      "type": "string",
      "name": "query",
      "required": true,
      "description": "What to search for."
    },
    {
      "type": "integer",
      "name": "num_results",
      "default": 5,
      "description": "The most results to give, from 1 to 20."
    },
    {
      "type": "enum",
      "name": "engine",
      "options": [
        "brave",
        "tavily",
        "serper",
        "searxng"
      ],
      "description": "One of the engines that the team has enabled. Leave it out for the default one."
    }
  ],
  "node": {
    "type": "builtin",
    "config": {
      "args": {
        "query": "<<query>>",
        "num_results": "<<num_results>>",
        "engine": "<<engine>>"
      },
      "tool": "web_search"
    }
  }
}
','','Hookline',NULL),
(13,'1007d2e66987',1,'AotJU_uC0KTv_dWCw93ah-C41SR_xE8Yhmr9W4uqyIw',1709294402254,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "echo",
  "description": "Gives its arguments back.",
  "category": "tracker",
  "params": [],
  "node": {
    "type": "mcp",
    "config": {
      "args": {},
      "server": "tracker",
      "tool": "echo"
    }
  }
}
','From the MCP server tracker','API key',NULL),
(14,'8a4cc1985515',1,'M0c-8dmK1rZVxlNmOi-ZqCl8ifjRWENjAKoEbotjm7Y',1709294402327,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "double",
  "params": [
    {
      "name": "n",
      "type": "integer"
    }
  ],
  "node": {
    "type": "code",
    "config": {
      "source": "function main({ n }) { return n * 2; }"
    }
  }
}
','','API key',NULL),
(15,'8ad24cfdb7a0',1,'IemPZHWwKQeSlIXdS8TgMlT3m5HhLd1U-hiSrEalzRQ',1709294402381,'{
  "format": "hookline/1",
  "name": "quote",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "t",
      "type": "call",
      "config": {
        "args": {
          "n": "<<start.body.n>>"
        },
        "target": "main-double"
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "<<t.result>>"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "t"
    },
    {
      "from": "t",
      "to": "answer"
    }
  ]
}
','','sales admin',NULL),
(16,'e4d85f8a2720',1,'OSWNfa4sWuW_xB6ZFty947EhcvP2yLr3La_OOjcnE4o',1709294402655,'{
  "format": "hookline/1",
  "name": "memo",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "dedupe": "<<start.body.text>>"
      }
    },
    {
      "id": "was",
      "type": "set",
      "config": {
        "values": {
          "text": "<<state.text ?? 0>>"
        }
      }
    },
    {
      "id": "keep",
      "type": "set",
      "config": {
        "state": {
          "text": "<<start.body.text>>"
        },
        "values": {}
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "[<<was.text>>]"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "was"
    },
    {
      "from": "was",
      "to": "keep"
    },
    {
      "from": "keep",
      "to": "answer"
    }
  ]
}
',CAST(X'610062013020c3a9f09f9880' AS TEXT),'API key',NULL),
(17,'e4d85f8a2720',2,'f4NqnTT2mtDSeoZFNC-mnQOHSJ6dRQa0x2teGEWNpFU',1709294402747,'{
  "format": "hookline/1",
  "name": "memo",
  "variables": {
    "a": 1
  },
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "dedupe": "<<start.body.text>>"
      }
    },
    {
      "id": "was",
      "type": "set",
      "config": {
        "values": {
          "text": "<<state.text ?? 0>>"
        }
      }
    },
    {
      "id": "keep",
      "type": "set",
      "config": {
        "state": {
          "text": "<<start.body.text>>"
        },
        "values": {}
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "[<<was.text>>]"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "was"
    },
    {
      "from": "was",
      "to": "keep"
    },
    {
      "from": "keep",
      "to": "answer"
    }
  ]
}
','','API key',NULL),
(18,'21a5245400f4',1,'O9tQzZMY5IfQVMzBx0ECVAexd89Kz7F8f11yt6cusPw',1709294402912,'{
  "format": "hookline/1",
  "name": "chat",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        },
        "chat": true
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "<<histories>>"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    }
  ]
}
','','API key',NULL),
(19,'c99b9799bdfa',1,'_4j3JZjoxsvg-L-OYtOthGROq_C7b7D3EPmWHUIUpgI',1709294402963,'{
  "format": "hookline/1",
  "name": "upload",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    }
  ],
  "edges": []
}
','','API key',NULL),
(20,'aeaf14e8a80a',1,'3AbG1atU5bBR7vFOcP-ESA1w-_0jDhyaNhwYqIrEE7Y',1709294403026,'{
  "format": "hookline/1",
  "name": "fetch",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "call",
      "type": "http",
      "config": {
        "headers": [
          {
            "key": "X-Token",
            "value": "<<secrets.TOKEN>>"
          }
        ],
        "url": "<<secrets.API>>/<<start.body.path>>"
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "call"
    }
  ]
}
','','API key',NULL),
(21,'b5c7d685a419',1,'eFVaLX5RknzGqXOlmpUioafVDxNlpVXHJ-8w-QrScm8',1709294403140,'{
  "format": "hookline/1",
  "name": "approval",
  "concurrency": 1,
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "link",
      "type": "set",
      "config": {
        "values": {
          "to": "<<resumeUrl.hold>>"
        }
      }
    },
    {
      "id": "hold",
      "type": "wait",
      "config": {
        "callback": true
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "link"
    },
    {
      "from": "link",
      "to": "hold"
    }
  ]
}
','','API key',NULL),
(22,'2454b22fbb14',1,'IYvVUbhD1DI5yXYVgwsgdQrLbjpMsMVt7R5MIr4Q_4A',1709294403499,'{
  "format": "hookline/1",
  "name": "report",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "hold",
      "type": "wait",
      "config": {
        "callback": true
      }
    },
    {
      "id": "query",
      "type": "database",
      "config": {
        "connection": {
          "type": "sqlite"
        },
        "query": "select 1 as one"
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "hold"
    },
    {
      "from": "hold",
      "to": "query"
    }
  ]
}
','','API key',NULL),
(23,'2454b22fbb14',2,'AnKEPb616qu7-Kyg-xWABddmkZUHSmUkOfGsm6Nu-IA',1709294403559,'{
  "format": "hookline/1",
  "name": "report",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    }
  ],
  "edges": []
}
','','API key',NULL),
(24,'528a3b008f1d',1,'YUNQDH4vmAPFnMdTx_gTtENZLDerpje0tbMZpnkIe5o',1709294403609,'{
  "format": "hookline/1",
  "kind": "tool",
  "name": "browse",
  "node": {
    "type": "database",
    "config": {
      "action": "explore",
      "connection": {
        "type": "sqlite"
      }
    }
  }
}
','','API key',NULL),
(25,'0daddf2db288',1,'Y0wW8LP1fmAn8jHg6qvqiQw1VMhy_xmVtrl_RoNc6RQ',1709294403663,'{
  "format": "hookline/1",
  "name": "timer",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "auth": {
          "type": "none"
        }
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "1"
        }
      }
    },
    {
      "id": "pause",
      "type": "wait",
      "config": {
        "seconds": 3600.0005
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "answer"
    },
    {
      "from": "answer",
      "to": "pause"
    }
  ]
}
','','API key',NULL);
INSERT INTO kept_drafts VALUES
(1,'e4d85f8a2720','Set aside','API key',1709294402785,'{
  "format": "hookline/1",
  "name": "memo",
  "description": "Kept",
  "nodes": [
    {
      "id": "start",
      "type": "webhook",
      "config": {
        "dedupe": "<<start.body.text>>"
      }
    },
    {
      "id": "was",
      "type": "set",
      "config": {
        "values": {
          "text": "<<state.text ?? 0>>"
        }
      }
    },
    {
      "id": "keep",
      "type": "set",
      "config": {
        "state": {
          "text": "<<start.body.text>>"
        },
        "values": {}
      }
    },
    {
      "id": "answer",
      "type": "respond",
      "config": {
        "body": {
          "type": "json",
          "content": "[<<was.text>>]"
        }
      }
    }
  ],
  "edges": [
    {
      "from": "start",
      "to": "was"
    },
    {
      "from": "was",
      "to": "keep"
    },
    {
      "from": "keep",
      "to": "answer"
    }
  ]
}
');
INSERT INTO api_keys VALUES
('a4ed8db71e76','5d202655-e12c-4fa4-9287-659d03eae372','7b5d8f2a832215a9980da4cc03950f49f0c4d5d0b0015514002b190f4185538a','admin','sales admin','API key',1709294401498,'18a4',1709294402362),
('800782b29f04','729184b2-5ee5-434f-b947-8f23d477ed10','4d5682fba22be29acd05a5a4d853bc60669b90e1e4c2f7dcfa4cf589a8233970','editor','deploy','API key',1709294401777,'9196',NULL);
INSERT INTO invitations VALUES
('cc24625e7156','5d202655-e12c-4fa4-9287-659d03eae372','bcbe710889d57a5fd4f1261d41c43c18f9fa6de231b23fe73fd92c80d9a4c349','owner','The first owner','API key',1709294401490,NULL,1709899201490),
('214bbb92f1c3','729184b2-5ee5-434f-b947-8f23d477ed10','d5e09e001068ebb4cefc72c72b526bc17834a0ee7bca737f87bfd835f162a328','viewer','Bea','API key',1709294401794,NULL,1709899201794);
INSERT INTO audit_entries VALUES
(1750317467119616,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401484,1709294401484,1,'API key','','created','team','sales',NULL,'5d202655-e12c-4fa4-9287-659d03eae372',NULL,NULL),
(1750317467119617,'5d202655-e12c-4fa4-9287-659d03eae372',1709294401484,1709294401484,1,'API key','','created','team','sales',NULL,'5d202655-e12c-4fa4-9287-659d03eae372',NULL,NULL),
(1750317467128832,'5d202655-e12c-4fa4-9287-659d03eae372',1709294401493,1709294401493,1,'API key','','created','invitation','The first owner',NULL,'cc24625e7156','as owner',NULL),
(1750317467137024,'5d202655-e12c-4fa4-9287-659d03eae372',1709294401501,1709294401501,1,'API key','','created','key','sales admin',NULL,'a4ed8db71e76','as admin',NULL),
(1750317467157504,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401521,1709294401521,1,'API key','','created','invitation','fa9b259b71e5',NULL,'fa9b259b71e5','as viewer',NULL),
(1750317467279360,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401640,1709294401640,1,'Ann','ann@example.com','joined','member','ann@example.com',NULL,'2e19c439-3eb7-4092-b00b-0d43863377a6','as viewer',NULL),
(1750317467427840,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401785,1709294401785,1,'API key','','created','key','deploy',NULL,'800782b29f04','as editor',NULL),
(1750317467446272,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401803,1709294401803,1,'API key','','created','invitation','Bea',NULL,'214bbb92f1c3','as viewer',NULL),
(1750317467478016,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401834,1709294401834,1,'Owner','owner@example.com','allowed','host','db.example.com',NULL,NULL,NULL,NULL),
(1750317467494400,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401850,1709294401850,1,'API key','','created','secret','TOKEN',NULL,NULL,NULL,NULL),
(1750317467514880,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401870,1709294401870,1,'API key','','created','database','cache',NULL,NULL,NULL,NULL),
(1750317467535360,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294401890,1709294401890,1,'API key','','created','mcp','tracker',NULL,NULL,NULL,NULL),
(1750317467879424,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402226,1709294402226,1,'API key','','created','tool','echo',NULL,'1007d2e66987','From the MCP server tracker',NULL),
(1750317467921408,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402267,1709294402267,1,'API key','','published','tool','echo',NULL,'1007d2e66987','Version 1',NULL),
(1750317467948032,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402293,1709294402293,1,'API key','','created','tool','double',NULL,'8a4cc1985515',NULL,NULL),
(1750317467991040,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402335,1709294402335,1,'API key','','published','tool','double',NULL,'8a4cc1985515','Version 1',NULL),
(1750317468009472,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402353,1709294402353,1,'API key','','shared','tool','double',NULL,'8a4cc1985515','With the team sales, as read-and-execute',NULL),
(1750317468010496,'5d202655-e12c-4fa4-9287-659d03eae372',1709294402354,1709294402354,1,'the team main','','shared','tool','main-double',NULL,NULL,'With the team sales, as read-and-execute',NULL),
(1750317468025856,'5d202655-e12c-4fa4-9287-659d03eae372',1709294402369,1709294402369,1,'sales admin (API key)','','created','flow','quote',NULL,'8ad24cfdb7a0',NULL,NULL),
(1750317468043264,'5d202655-e12c-4fa4-9287-659d03eae372',1709294402386,1709294402386,1,'sales admin (API key)','','published','flow','quote',NULL,'8ad24cfdb7a0','Version 1',NULL),
(1750317468067840,'5d202655-e12c-4fa4-9287-659d03eae372',1709294402410,1709294402410,1,'the flow quote','','used','tool','main-double',NULL,NULL,'In a live run','h8foqsmccg-0017312fd8ff'),
(1750317468067841,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402410,1709294402410,1,'the team sales','','used','tool','double',NULL,'8a4cc1985515','In a live run','h8foqsmd4w-770369bd6139'),
(1750317468294144,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402631,1709294402631,1,'API key','','created','flow','memo',NULL,'e4d85f8a2720',NULL,NULL),
(1750317468325888,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402662,1709294402662,1,'API key','','published','flow','memo',NULL,'e4d85f8a2720','Version 1',NULL),
(1750317468362752,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402698,1709294402698,1,'API key','','changed','flow','memo',NULL,'e4d85f8a2720',NULL,NULL),
(1750317468416000,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402750,1709294402750,1,'API key','','published','flow','memo',NULL,'e4d85f8a2720','Version 2',NULL),
(1750317468436480,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402770,1709294402770,1,'API key','','changed','flow','memo',NULL,'e4d85f8a2720','The note of version 1',NULL),
(1750317468456960,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402790,1709294402790,1,'API key','','changed','flow','memo',NULL,'e4d85f8a2720','Kept a draft as k1',NULL),
(1750317468474368,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402807,1709294402807,1,'API key','','changed','flow','memo',NULL,'e4d85f8a2720','Set a key of its live state',NULL),
(1750317468562432,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402893,1709294402893,1,'API key','','created','flow','chat',NULL,'21a5245400f4',NULL,NULL),
(1750317468588032,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402918,1709294402918,1,'API key','','published','flow','chat',NULL,'21a5245400f4','Version 1',NULL),
(1750317468623872,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402953,1709294402953,1,'API key','','created','flow','upload',NULL,'c99b9799bdfa',NULL,NULL),
(1750317468637184,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294402966,1709294402966,1,'API key','','published','flow','upload',NULL,'c99b9799bdfa','Version 1',NULL),
(1750317468682240,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403010,1709294403010,1,'API key','','created','flow','fetch',NULL,'aeaf14e8a80a',NULL,NULL),
(1750317468702720,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403030,1709294403030,1,'API key','','published','flow','fetch',NULL,'aeaf14e8a80a','Version 1',NULL),
(1750317468803072,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403128,1709294403128,1,'API key','','created','flow','approval',NULL,'b5c7d685a419',NULL,NULL),
(1750317468821504,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403146,1709294403146,1,'API key','','published','flow','approval',NULL,'b5c7d685a419','Version 1',NULL),
(1750317469162496,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403479,1709294403479,1,'API key','','created','flow','report',NULL,'2454b22fbb14',NULL,NULL),
(1750317469186048,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403502,1709294403502,1,'API key','','published','flow','report',NULL,'2454b22fbb14','Version 1',NULL),
(1750317469230080,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403545,1709294403545,1,'API key','','changed','flow','report',NULL,'2454b22fbb14',NULL,NULL),
(1750317469257728,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403572,1709294403572,1,'API key','','published','flow','report',NULL,'2454b22fbb14','Version 2',NULL),
(1750317469281280,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403595,1709294403595,1,'API key','','created','tool','browse',NULL,'528a3b008f1d',NULL,NULL),
(1750317469304832,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403618,1709294403618,1,'API key','','published','tool','browse',NULL,'528a3b008f1d','Version 1',NULL),
(1750317469328384,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403641,1709294403641,1,'API key','','created','flow','timer',NULL,'0daddf2db288',NULL,NULL),
(1750317469358080,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403670,1709294403670,1,'API key','','published','flow','timer',NULL,'0daddf2db288','Version 1',NULL),
(1750317469489152,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403798,1709294403798,1,'API key','','created','flow','deleted',NULL,'a2bd352a2ba0',NULL,NULL),
(1750317469508608,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403817,1709294403817,1,'API key','','published','flow','deleted',NULL,'a2bd352a2ba0','Version 1',NULL),
(1750317469541376,'729184b2-5ee5-434f-b947-8f23d477ed10',1709294403849,1709294403849,1,'API key','','deleted','flow','deleted',NULL,'a2bd352a2ba0',NULL,NULL);
INSERT INTO audit_tallies VALUES
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','team',1),
('5d202655-e12c-4fa4-9287-659d03eae372','API key','','created','team',1),
('5d202655-e12c-4fa4-9287-659d03eae372','API key','','created','invitation',1),
('5d202655-e12c-4fa4-9287-659d03eae372','API key','','created','key',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','invitation',2),
('729184b2-5ee5-434f-b947-8f23d477ed10','Ann','ann@example.com','joined','member',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','key',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','Owner','owner@example.com','allowed','host',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','secret',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','database',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','mcp',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','tool',3),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','published','tool',3),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','shared','tool',1),
('5d202655-e12c-4fa4-9287-659d03eae372','the team main','','shared','tool',1),
('5d202655-e12c-4fa4-9287-659d03eae372','sales admin (API key)','','created','flow',1),
('5d202655-e12c-4fa4-9287-659d03eae372','sales admin (API key)','','published','flow',1),
('5d202655-e12c-4fa4-9287-659d03eae372','the flow quote','','used','tool',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','the team sales','','used','tool',1),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','created','flow',8),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','published','flow',10),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','changed','flow',5),
('729184b2-5ee5-434f-b947-8f23d477ed10','API key','','deleted','flow',1);
INSERT INTO tool_shares VALUES
('8a4cc1985515','5d202655-e12c-4fa4-9287-659d03eae372','execute',1709294402349);
INSERT INTO tool_tallies VALUES
('8a4cc1985515','5d202655-e12c-4fa4-9287-659d03eae372',0,1,0,194,194,1709294402600,'{"56":1}'),
('8a4cc1985515','5d202655-e12c-4fa4-9287-659d03eae372',19783,1,0,194,194,1709294402600,'{"56":1}');
INSERT INTO mcp_tools VALUES
('729184b2-5ee5-434f-b947-8f23d477ed10','tracker','create-issue',NULL,NULL),
('729184b2-5ee5-434f-b947-8f23d477ed10','tracker','echo','1007d2e66987','{"name":"echo","description":"Gives its arguments back.","inputs":[]}'),
('729184b2-5ee5-434f-b947-8f23d477ed10','tracker','give',NULL,NULL);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES
('versions',26),
('kept_drafts',1);
COMMIT;
