import { Refusal } from '../../errors.ts';

/** Something that a link may still lead to: an order or a swap that has expired, or an incident that was removed. */
export class NotOnRecord extends Refusal {
  readonly what: 'order' | 'swap' | 'incident';

  constructor(what: NotOnRecord['what'], message: string) {
    super(404, message);
    this.what = what;
  }
}
