import { Message } from "../ui/controls";
import { useCrosswire } from "../ui/mount";
import { EntityRow } from "../ui/place-link";
import { Answered } from "../ui/readiness";
import { useQuery } from "../ui/use-query";
import { counted } from "../wording";
import { NoPlans } from "./no-plans";

const LIMIT = 25;

export function NextTab() {
  const { sidecar } = useCrosswire();
  const answer = useQuery("next", { limit: LIMIT }, ["graph", "findings"]);
  if (sidecar.status.value?.tasks === 0) return <NoPlans />;
  return (
    <div class="crosswire-scroll">
      <Answered answer={answer}>
        {({ tasks, ready, waiting }) =>
          tasks.length === 0 ? (
            <Message icon="list-checks" title="Nothing is ready to start">
              {waiting > 0 && <p>{counted(waiting, "task is", "tasks are")} waiting for other work.</p>}
            </Message>
          ) : (
            <>
              <p class="crosswire-caption">
                {counted(ready, "task")} ready to start. {waiting > 0 && `${waiting.toLocaleString()} waiting.`}
              </p>
              <ol class="crosswire-list crosswire-ranking">
                {tasks.map(({ task, reasons }) => (
                  <EntityRow key={task.id} entity={{ ...task, status: null }} details={reasons} />
                ))}
              </ol>
            </>
          )
        }
      </Answered>
    </div>
  );
}
