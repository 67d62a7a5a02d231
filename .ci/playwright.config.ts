import usual from "../playwright.config";

export default { ...usual, testDir: ".", outputDir: "../test-results", fullyParallel: true, timeout: 600_000 };
