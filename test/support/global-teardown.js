export default () => globalThis.sharedServers.discard();
