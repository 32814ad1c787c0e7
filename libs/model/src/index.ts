export * from './errors';
export * from './forge';
export * from './pin';
export * from './policy';
export * from './secrets';
export * from './step';
export * from './text';
export * from './version';
