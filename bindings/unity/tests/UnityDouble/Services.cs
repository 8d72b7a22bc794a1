using System;
using N = System.Numerics;

namespace UnityEngine
{
    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
    }

    public enum RigidbodyConstraints { None }

    public class MeshCollider : Collider
    {
        public bool convex { get; set; }
        public Mesh sharedMesh { get; set; }
    }

    public class BoxCollider : Collider { }

    public class SphereCollider : Collider { }

    public class CapsuleCollider : Collider { }

    public class Rigidbody : Component
    {
        internal Vector3 Motion;
        public float mass { get; set; } = 1;
        public float maxDepenetrationVelocity { get; set; }
        public RigidbodyConstraints constraints { get; set; }
        public bool isKinematic { get; set; }
        public bool detectCollisions { get; set; } = true;
        public bool useGravity { get; set; } = true;
        public Vector3 centerOfMass { get; set; }
        public Vector3 inertiaTensor { get; set; }
        public Quaternion inertiaTensorRotation { get; set; }
        public Vector3 angularVelocity { get; set; }
#if UNITY_6000_0_OR_NEWER
        public Vector3 linearVelocity { get => Motion; set => Motion = value; }
#else
        public Vector3 velocity { get => Motion; set => Motion = value; }
#endif
        public Vector3 GetPointVelocity(Vector3 worldPoint) => Motion + Vector3.Of(N.Vector3.Cross(angularVelocity.Numeric, (worldPoint - transform.position).Numeric));
    }

    public class GUILayout
    {
        public static int Toolbar(int selected, string[] texts) => selected;
    }

    public class Time
    {
        public static float deltaTime => 0.016f;
        public static float unscaledTime { get; internal set; }
    }

    public class Debug
    {
        public static void Log(object message) => Engine.Log.Add(message.ToString());
        public static void LogWarning(object message, Object context) => Log(message);
        public static void LogException(Exception exception, Object context) => Log(exception);
    }

    public enum RuntimePlatform { LinuxPlayer = 13, WebGLPlayer = 17 }

    public class Application
    {
        public static bool isPlaying { get; internal set; } = true;
        public static RuntimePlatform platform => RuntimePlatform.LinuxPlayer;
    }

    /// <summary>Not Unity's: what either input system reports.</summary>
    internal static class Hand
    {
        public static Vector2 Position;
        public static bool IsDown, IsTouch;
        /// <summary>It went down in this frame, though it may be up again.</summary>
        public static bool WasPressed;
        /// <summary>Where a second finger is down.</summary>
        public static Vector2? Second;

        public static void Reset() => (IsDown, IsTouch, WasPressed, Second) = (false, false, false, null);
    }

#if !ENABLE_INPUT_SYSTEM
    public struct Touch
    {
        public int fingerId { get; set; }
        public Vector2 position { get; set; }
    }

    public class Input
    {
        public static Vector3 mousePosition => new Vector3(Hand.Position.x, Hand.Position.y, 0);
        public static int touchCount => (Hand.IsTouch && Hand.IsDown ? 1 : 0) + (Hand.Second.HasValue ? 1 : 0);
        public static bool GetMouseButton(int button) => Hand.IsDown && !Hand.IsTouch;
        public static bool GetMouseButtonDown(int button) => Hand.WasPressed && !Hand.IsTouch;
        public static Touch GetTouch(int index) => index == 0 && Hand.IsDown ? new Touch { position = Hand.Position } : new Touch { fingerId = 1, position = Hand.Second.Value };
    }
#endif

    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;
        public int order { get; }
    }

    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    public sealed class DisallowMultipleComponent : Attribute { }

    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }

    public class HeaderAttribute : Attribute { public HeaderAttribute(string header) { } }

    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }

    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }

    public sealed class MinAttribute : Attribute { public MinAttribute(float min) { } }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        internal int Level;
        public bool isLoaded => Level < 0 || Level == Engine.Level;
    }

    public class SceneManager
    {
        public static void MoveGameObjectToScene(GameObject go, Scene scene) => go.Live(scene);
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T0>(T0 arg0);

    public class UnityEvent<T0>
    {
        private UnityAction<T0> calls;
        public void AddListener(UnityAction<T0> call) => calls += call;
        public void Invoke(T0 arg0) => calls?.Invoke(arg0);
    }
}

#if ENABLE_INPUT_SYSTEM
namespace UnityEngine.InputSystem
{
    public class Pointer
    {
        public static Pointer current { get; } = new Pointer();
        public Controls.Vector2Control position { get; } = new Controls.Vector2Control();
        public Controls.ButtonControl press { get; } = new Controls.ButtonControl();
    }
}

namespace UnityEngine.InputSystem.Controls
{
    public class Vector2Control { public Vector2 ReadValue() => Hand.Position; }

    public class ButtonControl
    {
        public bool isPressed => Hand.IsDown;
        public bool wasPressedThisFrame => Hand.WasPressed;
    }
}
#endif
