/** @typedef {{ platform: string, arch: string, glibc: string | undefined, node: string }} System */

/** conda's name for each processor that is supported. */
export const CONDA_PLATFORMS = /** @type {Record<string, string>} */ ({ x64: 'linux-64', arm64: 'linux-aarch64' });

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
  if (platform === 'linux' && arch in CONDA_PLATFORMS && Number(glibc?.split('.')[1]) >= 28) return;
  const library = platform === 'linux' ? ` with ${glibc ? `glibc ${glibc}` : 'no glibc'}` : '';
  throw new Error(
    `Reelpipe installs itself on Linux (x64 or arm64) with glibc 2.28 or later, and this is ${platform} ${arch}${library}. ` +
      'Use Docker Compose (`docker compose up`), or WSL2 on Windows.',
  );
}
