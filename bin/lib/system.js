/** @typedef {{ platform: string, arch: string, glibc: string | undefined, node: string }} System */

/** @returns {System} */
function thisSystem() {
  const { header } = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  return {
    platform: process.platform,
    arch: process.arch,
    glibc: header.glibcVersionRuntime,
    node: process.versions.node,
  };
}

/** @param {System} system */
export function requireSupportedSystem({ platform, arch, glibc, node } = thisSystem()) {
  if (parseInt(node) < 20) throw new Error(`Reelpipe needs Node 20 or later, and this is Node ${node}.`);
  if (platform === 'linux' && arch === 'x64' && Number(glibc?.split('.')[1]) >= 28) return;
  const library = platform === 'linux' ? ` with ${glibc ? `glibc ${glibc}` : 'no glibc'}` : '';
  throw new Error(
    `Reelpipe installs itself on x64 Linux with glibc 2.28 or later, and this is ${platform} ${arch}${library}. ` +
      'Use Docker Compose (`docker compose up`), or WSL2 on Windows.',
  );
}
