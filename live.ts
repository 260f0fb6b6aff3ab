import { liveAnswerer } from './src/actions/route/answer.ts'
import { folderOfSession, serve, webSideOf } from './src/host/route.ts'
import type { Context } from './src/host/types.ts'
import type { Campaigns } from './src/runtime/campaigns.ts'

/** The read-only projection behind the panel. */
export function installLive(ctx: Context, campaigns: Campaigns): void {
  const web = webSideOf(ctx)
  const answer = liveAnswerer((id) => campaigns.inFolder(folderOfSession(web, campaigns.hostContext.host.folders, id)))
  serve(web, '/api/teamwork/live', answer)
}
