/** A path as one argument of a command that the user will paste: for a POSIX shell, or PowerShell on Windows. */
export function quotedForShell(path: string, platform: string): string {
  if (platform !== "win32") return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  // Double quotes also suit cmd.exe, but PowerShell expands what is in them.
  return /[$`“”„]/.test(path) ? `'${path.replace(/['‘’‚‛]/g, "$&$&")}'` : `"${path}"`;
}
