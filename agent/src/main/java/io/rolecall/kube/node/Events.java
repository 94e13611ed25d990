package io.rolecall.kube.node;

import io.rolecall.core.Text;
import io.rolecall.core.node.Change;
import io.rolecall.json.Json;
import io.rolecall.kube.client.ApiException;
import io.rolecall.kube.client.ApiRequest;
import io.rolecall.kube.client.ApiServer;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.node.ObjectNode;

/** Events on a Node. Those of an object without a namespace go in {@code default}. */
public record Events(ApiServer api) {
    private static final String PATH = "/api/v1/namespaces/default/events";

    /** The limit of the newer Events API, through which others may read them. */
    private static final int MAX_MESSAGE = 1024;

    /** An Event that has yet to be sent. It holds nothing more of its Node than it needs. */
    public record Draft(
            String name, String nodeName, String nodeUid, EventReason reason, String message, Instant time) {
        /** A copy of this Event with another message. */
        public Draft saying(String text) {
            return new Draft(name, nodeName, nodeUid, reason, Text.abbreviate(text, MAX_MESSAGE), time);
        }

        public static Draft of(EventReason reason, NodeDocument node, String message, Instant now) {
            return new Draft(
                    "rolecall-" + UUID.randomUUID(),
                    node.name(),
                    node.uid(),
                    reason,
                    Text.abbreviate(message, MAX_MESSAGE),
                    now);
        }

        /** {@code node} is as the write left it. Its version names the Event, so that sending it twice stores it once. */
        public static Draft ofWrite(NodeDocument node, List<Change> changes, Instant now) {
            String name = "rolecall-" + node.uid() + "-" + node.resourceVersion();
            return new Draft(name, node.name(), node.uid(), EventReason.CHANGED, describe(changes), now);
        }

        /** Removals come first, since they are what somebody is most likely to be looking for. */
        private static String describe(List<Change> changes) {
            List<Change> ordered = changes.stream()
                    .sorted(Comparator.comparing(change -> change.after() != null))
                    .toList();
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < ordered.size(); i++) {
                String next =
                        (i == 0 ? "" : "; ") + Text.printable(ordered.get(i).explained());
                String rest = "; and " + (ordered.size() - i) + " more";
                if (i > 0 && text.length() + next.length() + rest.length() > MAX_MESSAGE) {
                    return text.append(rest).toString();
                }
                text.append(Text.abbreviate(next, MAX_MESSAGE - rest.length()));
            }
            return text.toString();
        }
    }

    /**
     * This does not use fabric8's client, because the Event is all that an agent would use it for, and setting it up takes 4 MiB of memory
     * on every node.
     */
    public void send(Draft draft) throws ApiException {
        String time = draft.time().truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectNode event = Json.object()
                .put("apiVersion", "v1")
                .put("kind", "Event")
                .put("type", draft.reason().type)
                .put("reason", draft.reason().id)
                .put("message", draft.message())
                .put("count", 1)
                .put("firstTimestamp", time)
                .put("lastTimestamp", time);
        event.putObject("metadata").put("name", draft.name());
        event.putObject("source").put("component", "rolecall").put("host", draft.nodeName());
        event.putObject("involvedObject")
                .put("apiVersion", "v1")
                .put("kind", "Node")
                .put("name", draft.nodeName())
                .put("uid", draft.nodeUid());
        ApiRequest request = ApiRequest.post(URI.create(api.address() + PATH), Json.write(event));
        try {
            if (!api.stream(request, answer -> Json.textInStream(answer, "kind"))
                    .equals("Event")) {
                throw new ApiException("the apiserver answered an Event with something other than the Event");
            }
        } catch (ApiException e) {
            // An earlier attempt was stored, and only its reply was lost.
            if (e.status() != 409) {
                throw e;
            }
        }
    }
}
