import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/global-setup.ts',
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    // Nothing is timed here. These only end a test that hangs, even on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
