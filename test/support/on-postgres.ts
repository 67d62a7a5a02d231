import { inject } from "vitest";

// Through the environment, because `product.ts` also runs under Playwright.
process.env.TEST_POSTGRES_URL = inject("postgres");
