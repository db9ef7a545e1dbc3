// A settler knows an order by 32 bytes. The simulation's are its orders' names, so that a trace can show them as such.

export const orderIdOf = (name) => `0x${Buffer.from(name).toString('hex').padStart(64, '0')}`;

export const withNames = (text) =>
  text.replace(/0x(?=[0-9a-f]{64})(?:00)+([0-9a-f]+)/g, (_, hex) => Buffer.from(hex, 'hex').toString());
