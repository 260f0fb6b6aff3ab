// Whether the host that a journal names as its driver is still there.
import { hostname } from 'node:os'
import type { DriverIdentity } from '../engine/events.ts'

/** Whether the driver is another process that is still running. Journals are for local disks, so one machine. */
export function runsElsewhere(driver: DriverIdentity | undefined): driver is DriverIdentity {
  if (!driver || driver.machine !== hostname() || driver.pid === process.pid) return false
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(driver.pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
