import { defineConfig } from 'vitest/config';

/** These replace a module, so they need the others loaded afresh. */
const ISOLATED = ['test/shared/client/reporter-trouble.test.ts', 'test/examples/order-server.test.ts'];

/** It tests the simulation and not the product, so `npm test` leaves it to CI. */
const SABOTAGE = 'test/simulation/sabotage.test.ts';

const common = {
  // Every worker would repeat the SDK's notice about Node 20. The lock file keeps a release that supports it.
  env: { AWS_EC2_METADATA_DISABLED: 'true', AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
  // Nothing is timed here. These only end a test that hangs, even on a busy machine.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  restoreMocks: true,
  // A larger young generation, since most tests make much garbage and keep little.
  execArgv: ['--max-semi-space-size=64'],
};

export default defineConfig({
  test: {
    // The default leaves one core free, which on two cores is half of them.
    maxWorkers: '100%',
    globalSetup: ['test/support/global-setup.ts', 'test/support/scratch.ts'],
    projects: [
      // A worker loads the source once for all of its files, so a test's helpers must keep no state between files.
      {
        test: {
          ...common,
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: [...ISOLATED, SABOTAGE],
          isolate: false,
        },
      },
      { test: { ...common, name: 'isolated', include: ISOLATED } },
      { test: { ...common, name: 'sabotage', include: [SABOTAGE] } },
    ],
  },
});
