using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Threading;
using N = System.Numerics;

namespace UnityEngine
{
    /// <summary>Not Unity's: the frame loop. As in Unity, objects refuse other threads, and use once destroyed.</summary>
    internal static class Engine
    {
        public static readonly List<Component> Components = new List<Component>();
        public static readonly List<Object> Doomed = new List<Object>();
        public static readonly List<string> Log = new List<string>();
        public static readonly Thread MainThread = Thread.CurrentThread;
        public static int Made;

        public static void Send(Component to, string message) =>
            to.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.Invoke(to, null);

        public static void Frame()
        {
            Time.unscaledTime += Time.deltaTime;
            foreach (var message in new[] { "Start", "Update", "LateUpdate" })
                foreach (var script in Components.OfType<MonoBehaviour>().OrderBy(script => script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0).ToList())
                    if (script.IsRunning && (message != "Start") == script.IsStarted)
                    {
                        script.IsStarted = true;
                        Send(script, message);
                    }
            foreach (var script in Components.OfType<MonoBehaviour>().Where(script => script.Pending.Name != null && script.Pending.Time <= Time.unscaledTime).ToList())
            {
                var name = script.Pending.Name;
                script.CancelInvoke();
                Send(script, name);
            }
            for (var k = 0; k < Doomed.Count; k++) Doomed[k].End();
            Doomed.Clear();
        }

        public static void UnloadScene() => Components.Select(component => component.gameObject).Where(holder => !holder.Survives).ToList().ForEach(holder => holder.End());

        public static void Reset()
        {
            Components.Select(component => component.gameObject).ToList().ForEach(holder => holder.End());
            Log.Clear();
        }
    }

    public enum FindObjectsSortMode { None, InstanceID }

    public class Object
    {
        private string givenName = "";
        private bool isDestroyed;
        public Object() => Engine.Made++;
        public string name { get => Live(Named.givenName); set => Named.givenName = Live(value); }
        private Object Named => this is Component component ? component.gameObject : this;
        public static bool operator ==(Object x, Object y) => x is null ? y is null || y.isDestroyed : y is null ? x.isDestroyed : ReferenceEquals(x, y);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
        public static void Destroy(Object obj) => Engine.Doomed.Add(obj);
        public static void DontDestroyOnLoad(Object target) => ((GameObject)target).Survives = true;
        public static T Instantiate<T>(T original) where T : Object => (original as Mesh).Copy() as T;
        public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object => Engine.Components.Where(component => component.gameObject.activeInHierarchy).OfType<T>().ToArray();
        internal virtual void End() => isDestroyed = true;

        internal T Live<T>(T value) => isDestroyed || Thread.CurrentThread != Engine.MainThread
            ? throw new InvalidOperationException($"a {GetType().Name} was used once destroyed, or off the main thread") : value;
    }

    public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube }

    public sealed class GameObject : Object
    {
        private readonly List<Component> components = new List<Component>();
        private bool isActive = true;
        internal bool Survives;
        internal List<Component> All => components;
        public SceneManagement.Scene scene => default;
        public int layer { get; set; }
        public string tag { get; set; } = "Untagged";
        public Transform transform => (Transform)Live(components)[0];
        public bool activeInHierarchy => isActive && transform.parent?.gameObject.activeInHierarchy != false;

        public GameObject(string name)
        {
            this.name = name;
            AddComponent<Transform>();
        }

        /// <summary>Every kind is a cube.</summary>
        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var primitive = new GameObject(type.ToString());
            primitive.AddComponent<MeshFilter>().sharedMesh = Mesh.Box(1);
            primitive.AddComponent<MeshRenderer>().SetSharedMaterials(new List<Material> { new Material(null) });
            return primitive;
        }

        public T AddComponent<T>() where T : Component
        {
            var added = Activator.CreateInstance<T>();
            added.Owner = this;
            components.Add(added);
            Engine.Components.Add(added);
            (added as MonoBehaviour)?.Refresh();
            return added;
        }

        public T GetComponent<T>() => TryGetComponent(out T found) ? found : default;

        public bool TryGetComponent<T>(out T component)
        {
            component = default;
            foreach (var candidate in Live(components))
                if (candidate is T found) return (component = found) != null;
            return false;
        }

        public void SetActive(bool value)
        {
            isActive = Live(value);
            foreach (var script in Engine.Components.OfType<MonoBehaviour>().ToList()) script.Refresh();
        }

        internal override void End()
        {
            if (this == null) return;
            SetActive(false);
            while (transform.childCount > 0) transform.GetChild(0).gameObject.End();
            transform.SetParent(null, false);
            components.ForEach(component => Engine.Send(component, "OnDestroy"));
            components.ForEach(component => component.End());
            Engine.Components.RemoveAll(components.Contains);
            base.End();
        }
    }

    public class Component : Object
    {
        internal GameObject Owner;
        public GameObject gameObject => Live(Owner);
        public Transform transform => gameObject.transform;
        public string tag { get => gameObject.tag; set => gameObject.tag = value; }
        public bool CompareTag(string tag) => this.tag == tag;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
        public bool TryGetComponent<T>(out T component) => gameObject.TryGetComponent(out component);
        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            results.AddRange(gameObject.All.OfType<T>());
        }

        public T[] GetComponentsInChildren<T>() =>
            gameObject.All.OfType<T>().Concat(Enumerable.Range(0, transform.childCount).SelectMany(k => transform.GetChild(k).GetComponentsInChildren<T>())).ToArray();

        public T GetComponentInParent<T>() => TryGetComponent(out T found) || transform.parent is null ? found : transform.parent.GetComponentInParent<T>();
    }

    public class Behaviour : Component
    {
        public bool enabled { get; set; } = true;
    }

    public class MonoBehaviour : Behaviour
    {
        internal bool IsRunning, IsStarted;
        internal (string Name, float Time) Pending;
        public void Invoke(string methodName, float time) => Pending = (methodName, Time.unscaledTime + time);
        public void CancelInvoke() => Pending = default;

        internal void Refresh()
        {
            if (IsRunning != (enabled && gameObject.activeInHierarchy)) Engine.Send(this, (IsRunning = !IsRunning) ? "OnEnable" : "OnDisable");
        }
    }

    /// <summary>It keeps its place in the world, and a parent moves it only through <c>SetParent</c>.</summary>
    public class Transform : Component
    {
        private readonly List<Transform> children = new List<Transform>();
        public Transform parent { get; private set; }
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
        public Vector3 lossyScale => localScale;
        public int childCount => children.Count;
        public Matrix4x4 worldToLocalMatrix => localToWorldMatrix.Inverse;

        public Matrix4x4 localToWorldMatrix =>
            Matrix4x4.Of(N.Matrix4x4.CreateScale(Live(localScale).Numeric) * N.Matrix4x4.CreateFromQuaternion(rotation.Numeric) * N.Matrix4x4.CreateTranslation(position.Numeric));

        public Transform GetChild(int index) => children[index];
        public Vector3 TransformPoint(Vector3 position) => localToWorldMatrix.MultiplyPoint3x4(position);
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => (this.position, this.rotation) = (position, rotation);

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            if (!worldPositionStays && parent is object) throw new NotSupportedException("the double has no local positions");
            this.parent?.children.Remove(this);
            (this.parent = parent)?.children.Add(this);
        }
    }
}
