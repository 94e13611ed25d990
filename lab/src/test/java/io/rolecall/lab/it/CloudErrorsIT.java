package io.rolecall.lab.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.rolecall.lab.agent.Launch;
import io.rolecall.lab.agent.RunningAgent;
import io.rolecall.lab.cloud.FakeAws;
import io.rolecall.lab.cloud.FakeAzure;
import io.rolecall.lab.cloud.FakeCloud;
import io.rolecall.lab.cloud.FakeGce;
import io.rolecall.lab.cloud.TagPath;
import io.rolecall.lab.cluster.LabNode;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each cloud's errors and the retry that follows, through the packaged program, since the native executable must have all that they need. */
class CloudErrorsIT extends ControllerScene {
    private static boolean isToAnApi(Call call) {
        return FakeAws.isEc2(call) || FakeAzure.isCompute(call) || FakeGce.isCompute(call);
    }

    static Stream<Arguments> errors() {
        return Stream.of(
                Arguments.of(TagPath.EC2_API, "throttled", FakeAws.ec2Error(503, "RequestLimitExceeded")),
                Arguments.of(TagPath.EC2_API, "signed out", FakeAws.ec2Error(401, "AuthFailure")),
                Arguments.of(TagPath.EC2_API, "forbidden", FakeAws.ec2Error(403, "UnauthorizedOperation")),
                Arguments.of(TagPath.EC2_API, "broken", FakeAws.ec2Error(500, "InternalError")),
                Arguments.of(TagPath.EC2_API, "cut short", Reply.truncated()),
                Arguments.of(TagPath.RESOURCE_MANAGER, "throttled", FakeAzure.error(429, "TooManyRequests")),
                Arguments.of(
                        TagPath.RESOURCE_MANAGER, "signed out", FakeAzure.error(401, "ExpiredAuthenticationToken")),
                Arguments.of(TagPath.RESOURCE_MANAGER, "forbidden", FakeAzure.error(403, "AuthorizationFailed")),
                Arguments.of(TagPath.RESOURCE_MANAGER, "broken", Reply.html(502)),
                Arguments.of(TagPath.RESOURCE_MANAGER, "cut short", Reply.truncated()),
                Arguments.of(TagPath.COMPUTE_API, "throttled", FakeGce.error(403, "rateLimitExceeded")),
                Arguments.of(TagPath.COMPUTE_API, "signed out", FakeGce.error(401, "authError")),
                Arguments.of(TagPath.COMPUTE_API, "forbidden", FakeGce.error(403, "forbidden")),
                Arguments.of(TagPath.COMPUTE_API, "broken", FakeGce.error(503, "backendError")),
                Arguments.of(TagPath.COMPUTE_API, "cut short", Reply.truncated()));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("errors")
    void anErrorOfACloudsApiIsCountedAndTheCallIsMadeAgain(TagPath path, String name, Reply error) {
        FakeCloud cloud = own(path.start(Map.of("node-role", "web")));
        FakeServer server = (FakeServer) cloud;
        LabNode target = member(unique("node"), cloud.providerId(), GATE);
        server.fail(CloudErrorsIT::isToAnApi, FakeServer.ALWAYS, error);

        RunningAgent controller = run(Launch.on(cloud)
                .asController(installed().unbound())
                .rules(path.settings() + "refresh: {api: 1s}\nverify: {names: 'off'}\n" + ROLE_RULE)
                .flags(selector));

        controller.await("the error is counted", () -> controller.metric(CLOUD_ERRORS) > 0);
        assertThat(target.isGated()).as(name).isTrue();
        server.heal();
        awaitRight(controller, target, "web");
        assertThat(controller.log()).doesNotContain("NoClassDef", "ClassNotFound", "\tat ");
    }
}
