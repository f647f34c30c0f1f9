import { paginate } from "../logic/listing";
import { LockTable } from "../parts/lock-table";
import { Empty, Loaded } from "../parts/notice";
import { PageHead } from "../parts/panel";
import { Pager } from "../parts/table";
import { useSession, useSnapshot } from "../state/context";
import { useRoute } from "../state/location";
import { useResource } from "../state/use-resource";

export function LocksView() {
  const { transport } = useSession();
  const { lastEventId, round } = useSnapshot();
  const locks = useResource("locks", () => transport.locks(), [lastEventId, round]);
  const page = paginate(locks.value ?? [], useRoute().params.page);
  return (
    <>
      <PageHead title="Locks" about="An active lock blocks every operation on its service, yours too.">
        <Pager page={page} />
      </PageHead>
      <div class="panel">
        <Loaded resource={locks}>
          {() =>
            page.total ? (
              <LockTable locks={page.rows} />
            ) : (
              <Empty icon="lock" title="No service is locked">
                <p>
                  <code>sermoctl lock</code> takes one for as long as a backup or a deployment runs.
                </p>
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
