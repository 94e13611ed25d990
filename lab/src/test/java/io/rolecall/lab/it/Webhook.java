package io.rolecall.lab.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rolecall.json.Json;
import io.rolecall.lab.Await;
import io.rolecall.lab.Scratch;
import io.rolecall.lab.cluster.Kube;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.cluster.Release;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.lab.http.Tls;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An admission webhook for one agent's writes to one Node, called by the real apiserver. */
final class Webhook extends FakeServer {
    private static final String PATH = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";

    /** Fills in the response, given the Node before and after. It starts out as an approval. */
    interface Review {
        void decide(JsonNode before, JsonNode after, ObjectNode response);
    }

    private final LabNode node;
    private final Review review;

    Webhook(LabNode node, Release release, Review review) {
        super(true);
        this.node = node;
        this.review = review;
        node.kube().create(PATH, """
                {"metadata": {"name": "%1$s"}, "webhooks": [{"name": "guard.example.com", "sideEffects": "None", "admissionReviewVersions": ["v1"],
                 "clientConfig": {"url": "%2$s", "caBundle": "%3$s"}, "failurePolicy": "Ignore", "timeoutSeconds": 30,
                 "objectSelector": {"matchLabels": {"kubernetes.io/hostname": "%1$s"}},
                 "matchConditions": [{"name": "agent", "expression": "request.userInfo.username != 'admin'"}],
                 "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["nodes"]}]}]}
                """.formatted(
                        node.name(),
                        uri(),
                        Base64.getEncoder()
                                .encodeToString(Scratch.read(Tls.certificate()).getBytes(UTF_8))));
        Kube agent = new Kube(release.agentOn(node.name()));
        Await.until(
                "the webhook is called",
                () -> agent.send("PATCH", node.path() + "?dryRun=All", "{}").status() > 0 && !calls().isEmpty());
    }

    static void deny(ObjectNode response, String message) {
        response.put("allowed", false).putObject("status").put("message", message);
    }

    static void remove(ObjectNode response, String pointer) {
        patch(response, "[{\"op\": \"remove\", \"path\": \"" + pointer + "\"}]");
    }

    static void add(ObjectNode response, String pointer, String text) {
        patch(response, "[{\"op\": \"add\", \"path\": \"" + pointer + "\", \"value\": \"" + text + "\"}]");
    }

    private static void patch(ObjectNode response, String patch) {
        response.put("patchType", "JSONPatch").put("patch", Base64.getEncoder().encodeToString(patch.getBytes(UTF_8)));
    }

    @Override
    protected Reply answer(Call call) {
        JsonNode request = Json.parseObject(call.body()).orElseThrow().path("request");
        ObjectNode body = Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        review.decide(
                request.path("oldObject"),
                request.path("object"),
                body.putObject("response").put("uid", Json.text(request, "uid")).put("allowed", true));
        return Reply.json(200, body);
    }

    @Override
    public void close() {
        node.kube().send("DELETE", PATH + "/" + node.name(), "");
        super.close();
    }
}
