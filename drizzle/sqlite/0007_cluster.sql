ALTER TABLE `runs` ADD `owner` text;--> statement-breakpoint
ALTER TABLE `runs` ADD `epoch` integer DEFAULT 0 NOT NULL;