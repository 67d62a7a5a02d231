ALTER TABLE `runs` ADD `owner` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `epoch` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `runs_owner` ON `runs` (`owner`) WHERE "runs"."owner" is not null and "runs"."ms" is null;