// For a user, npm picks the newest better-sqlite3 that their Node can run: 13, which ships its binaries, or 12 on Node 20.
// A lockfile holds one choice for everybody, so the workspace has both and picks here.
module.exports = require(Number(process.versions.napi) >= 10 ? "better-sqlite3-13" : "better-sqlite3-12");
