import { Heading } from '../ui/parts.tsx';
import type { Route, SolverVisit } from '../visit/route.ts';
import { addressActions, addressesSection } from './addresses.tsx';
import { keyActions, keysSection } from './keys.tsx';
import { profileActions, profileSection } from './profile.tsx';
import { webhookSection } from './webhook.tsx';
import { webhookActions } from './webhook-actions.tsx';

const SECTIONS = [profileSection, keysSection, addressesSection, webhookSection];

export const settingsRoute: Route<SolverVisit> = {
  path: '/settings',
  async page(visit) {
    const sections = await Promise.all(SECTIONS.map((section) => section(visit)));
    const body = (
      <>
        <Heading title="Settings" />
        {sections}
      </>
    );
    return { title: 'Settings', body };
  },
  actions: { ...profileActions, ...keyActions, ...addressActions, ...webhookActions },
};
