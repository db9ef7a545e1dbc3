import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: '100%',
    globalSetup: 'test/support/global-setup.ts',
    // Every worker would repeat the SDK's notice about Node 20. The lock file keeps a release that supports it.
    env: { AWS_EC2_METADATA_DISABLED: 'true', AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
    // Nothing is timed here. These only end a test that hangs, even on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
