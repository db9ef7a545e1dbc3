import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** A source of chance. What is drawn from a `fork` of it changes none of its own later draws. */
export function chanceOf(seed) {
  const generator = xoroshiro128plus(seed);
  // Neighbouring seeds begin with nearly the same numbers.
  generator.jump();
  const fraction = () => uniformFloat64(generator);
  const between = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  return {
    fraction,
    between,
    odds: (probability) => fraction() < probability,
    pick: (options) => options[between(0, options.length - 1)],
    fork: () => chanceOf(between(1, 2 ** 31 - 1)),
  };
}
